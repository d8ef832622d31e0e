rod: src/sizes.f90 src/rod.f90
	dvm f -o rod src/sizes.f90 src/rod.f90
