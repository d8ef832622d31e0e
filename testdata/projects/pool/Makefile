OBJECTS = src/main.o src/files.o

pool: $(OBJECTS)
	dvm clink -o $@ $(OBJECTS)

%.o: %.c include/pool.h
	dvm c -Iinclude -c -o $@ $<
