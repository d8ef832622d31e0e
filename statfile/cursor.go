package statfile

import "github.com/dvmstat/dvmstat/layout"

// cursor moves values between one stored record and the model, in either
// direction, so that each record is bound to the model once. Fields must be named
// in the layout's order.
type cursor struct {
	order   layout.ByteOrder
	fields  []layout.Field
	bytes   []byte
	writing bool
	misfit  func(field string, err error) // told of a written value that does not fit
}

func (c *cursor) next(name string) []byte {
	for c.fields[0].Name != name {
		c.fields = c.fields[1:]
	}
	field := c.fields[0]
	c.fields = c.fields[1:]
	return field.In(c.bytes)
}

func (c *cursor) wrote(name string, err error) {
	if err != nil {
		c.misfit(name, err)
	}
}

func (c *cursor) unsigned(name string, v *uint64) {
	if b := c.next(name); c.writing {
		c.wrote(name, c.order.PutUint(b, *v))
	} else {
		*v = c.order.Uint(b)
	}
}

func (c *cursor) signed(name string, v *int64) {
	if b := c.next(name); c.writing {
		c.wrote(name, c.order.PutInt(b, *v))
	} else {
		*v = c.order.Int(b)
	}
}

func (c *cursor) float(name string, v *float64) {
	if b := c.next(name); c.writing {
		c.wrote(name, c.order.PutFloat(b, *v))
	} else {
		*v = c.order.Float(b)
	}
}

func (c *cursor) flag(name string, v *bool) {
	var n uint64
	if *v {
		n = 1
	}
	c.unsigned(name, &n)
	if !c.writing {
		*v = n != 0
	}
}
