package model

// Variable is a named text: an environment variable, a parameter or a property.
type Variable struct {
	Name  Text
	Value Text
}

// Variables lists definitions, weakest first.
type Variables []Variable

// Get returns the strongest value of name, or an absent Text.
func (vs Variables) Get(name string) Text {
	for i := len(vs) - 1; i >= 0; i-- {
		if vs[i].Name.s == name {
			return vs[i].Value
		}
	}
	return Text{}
}
