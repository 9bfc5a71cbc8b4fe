package jvmsource

import (
	"hash/maphash"
	"slices"
	"sync"
)

// byName is an index that is built on first use. Most names that are asked for are not in it, and their keys tell so
// without a look at any item.
type byName[T named] struct {
	once  sync.Once
	keys  []nameKey // sorted
	items []T       // in the order of keys
}

type named interface{ name() string }

func (d *Declaration) name() string { return d.Name }

// A nameKey has the hash of an item's name in its upper half, and the item's place in the source in its lower.
type nameKey uint64

const placeBits = 32

var nameSeed = maphash.MakeSeed()

func keyOf(name string, place int) nameKey {
	return nameKey(maphash.String(nameSeed, name))<<placeBits | nameKey(place)
}

func (x *byName[T]) build(all []T) {
	x.keys = make([]nameKey, len(all))
	for i, item := range all {
		x.keys[i] = keyOf(item.name(), i)
	}
	slices.Sort(x.keys)
	x.items = make([]T, len(all))
	for i, key := range x.keys {
		x.items[i] = all[uint32(key)]
	}
}

// find returns the items with a name, in the order of the source.
func (x *byName[T]) find(name string, all []T) []T {
	isOther := func(item T) bool { return item.name() != name }
	switch {
	case len(all) == 0 || len(all) == 1 && isOther(all[0]):
		return nil
	case len(all) == 1:
		return slices.Clip(all)
	}
	x.once.Do(func() { x.build(all) })
	least := keyOf(name, 0)
	start, _ := slices.BinarySearch(x.keys, least)
	end := start
	for end < len(x.keys) && x.keys[end]>>placeBits == least>>placeBits {
		end++
	}
	found := x.items[start:end:end]
	if slices.ContainsFunc(found, isOther) { // Two names have one hash.
		found = slices.DeleteFunc(slices.Clone(found), isOther)
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

// ClassesNamed returns the file's classes with a simple name.
func (f *File) ClassesNamed(name string) []*Class { return f.named.find(name, f.Classes) }

// MethodsNamed returns the methods that c itself declares with a name.
func (c *Class) MethodsNamed(name string) []*Method { return c.methods.find(name, c.Methods) }

// Field returns the field that c itself declares with a name, or nil.
func (c *Class) Field(name string) *Variable {
	if fields := c.fields.find(name, c.Fields); len(fields) > 0 {
		return fields[0]
	}
	return nil
}
