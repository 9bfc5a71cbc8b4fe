package source

import (
	"reflect"
	"sync"

	"poolcheck/internal/model"
)

type memoKey struct {
	result reflect.Type
	name   string
}

type memoEntry[T any] struct {
	once   sync.Once
	result T
	err    error
}

// Memo runs compute once for each tree, result type and name. Callers share the result and must not change it.
func Memo[T any](t *Tree, name string, compute func() (T, error)) (T, error) {
	key := memoKey{reflect.TypeFor[T](), name}
	stored, found := t.memo.Load(key)
	if !found {
		stored, _ = t.memo.LoadOrStore(key, new(memoEntry[T]))
	}
	entry, _ := stored.(*memoEntry[T])
	entry.once.Do(func() { entry.result, entry.err = compute() })
	return entry.result, entry.err
}

// Parse reads and parses a file once, however many readers ask for it.
func Parse[T any](t *Tree, file string, parse func(model.Text) (T, error)) (T, error) {
	return LocalMemo(t, file, func() (result T, err error) {
		text, err := t.Read(file)
		if err != nil {
			return result, err
		}
		return parse(text)
	})
}
