package dvm

// Variable is one of the environment, through which DVM takes most of its settings.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// String returns the variable as an environment has it.
func (v Variable) String() string { return v.Name + "=" + v.Value }
