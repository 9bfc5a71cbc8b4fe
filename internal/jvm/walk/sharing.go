package walk

import (
	"slices"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
)

// opened says what an Acquire really takes, given how its source is built. A library on a connection that the code has
// in hand takes nothing, and one on a transaction-aware DataSource borrows that of the transaction.
func (f *frame) opened(a ir.Acquire) catalog.Resource {
	if a.Resource != catalog.Connection || a.From == nil {
		return a.Resource
	}
	source := f.object(a.From)
	switch {
	case source == nil:
	case source.Find(f.isOnConnection) != nil:
		return catalog.NoResource
	case source.Find(isTransactionAware) != nil:
		return catalog.Borrowed
	}
	return a.Resource
}

func isTransactionAware(o *beans.Object) bool { return o.Is(catalog.TransactionAware) }

// ignoresTransactions reports whether a library that does not ask Spring for connections is seen to be built on a
// plain DataSource. It then takes a connection of its own inside a transaction.
func (f *frame) ignoresTransactions(client ir.Value) bool {
	source := f.object(client)
	return source != nil && source.Find(isOnDataSource) != nil && source.Find(isTransactionAware) == nil
}

func isOnDataSource(o *beans.Object) bool {
	return o.Is(catalog.Reentrant) && isMadeFrom(o, func(t types.Type) bool { return t.Is(catalog.DataSource) })
}

func (w *walker) isOnConnection(o *beans.Object) bool {
	return isMadeFrom(o, func(t types.Type) bool { return t.Extends(w.Library(catalog.ConnectionType)) })
}

// isMadeFrom reports whether the call that makes an object has an argument of a type that fits.
func isMadeFrom(o *beans.Object, fits func(types.Type) bool) bool {
	argumentFits := func(arg *types.Expr) bool { return arg != nil && fits(arg.Type) }
	return len(o.Steps) > 0 && slices.ContainsFunc(o.Steps[0].Call.Args, argumentFits)
}
