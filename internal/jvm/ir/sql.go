package ir

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// Statement is what matters about the text of a query.
type Statement struct {
	Whole bool // it reads all of a table
	Lock  DatabaseLock
}

// DatabaseLock is what a statement does with a lock that belongs to its connection.
type DatabaseLock uint8

// The things that a statement can do with one.
const (
	NoLock DatabaseLock = iota
	TakesLock
	FreesLock
	TakesTransactionLock
)

var (
	narrowing = sync.OnceValue(func() *regexp.Regexp {
		const clauses = `\b(where|limit|top|fetch (first|next)|group by|having|rownum|distinct|call|count\()`
		const parameters = `\?|:\w|[#$]\{`
		return regexp.MustCompile(clauses + "|" + parameters)
	})
	fetchJoin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)join\s+fetch\s+\w+\.(\w+)`) })
)

// StatementOf reads SQL or JPQL.
func StatementOf(text model.Text) Statement {
	sql := strings.ToLower(strings.TrimSpace(text.String()))
	s := Statement{Lock: lockIn(sql)}
	reads := strings.HasPrefix(sql, "select") && strings.Contains(sql, "from") || strings.HasPrefix(sql, "from ")
	s.Whole = reads && text.Known() && !strings.Contains(sql, "where") && !narrowing().MatchString(sql)
	return s
}

func lockIn(sql string) DatabaseLock {
	switch {
	case !strings.Contains(sql, "lock"):
		return NoLock
	case model.ContainsAny(sql, catalog.SessionUnlocks...):
		return FreesLock
	case model.ContainsAny(sql, catalog.TransactionLocks...):
		return TakesTransactionLock
	case model.ContainsAny(sql, catalog.SessionLocks...):
		return TakesLock
	}
	return NoLock
}

// fetchedBy returns the associations that JPQL fetches with its rows.
func fetchedBy(jpql string) []string {
	if !strings.Contains(strings.ToLower(jpql), "fetch") {
		return nil
	}
	var names []string
	for _, match := range fetchJoin().FindAllStringSubmatch(jpql, -1) {
		names = append(names, match[1])
	}
	return names
}

// pinnedBy returns the properties that JPQL compares with a parameter.
func pinnedBy(jpql string) []string {
	var names []string
	for left, right, found := strings.Cut(jpql, "="); found; left, right, found = strings.Cut(right, "=") {
		if !model.HasAnyPrefix(strings.TrimSpace(right), "?", ":") {
			continue
		}
		left = strings.TrimSpace(left)
		path := strings.Split(left[len(strings.TrimRightFunc(left, isInPath)):], ".")
		if len(path) > 2 && path[len(path)-1] == "id" { // post.author.id stands for the author.
			path = path[:len(path)-1]
		}
		if len(path) > 1 {
			names = append(names, path[len(path)-1])
		}
	}
	return names
}

func isInPath(c rune) bool { return c == '.' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// isStatement tells a statement of JDBC. Its value stands for its connection, but closing it gives none back.
func (l *lowering) isStatement(e *types.Expr) bool {
	return e != nil && e.Type.Extends(l.Library(catalog.StatementType))
}

// closeables returns the arguments whose closing may give a connection back.
func (l *lowering) closeables(s site) Value {
	var values []Value
	for i, arg := range s.Args {
		if !l.isStatement(arg) {
			values = append(values, s.args[i])
		}
	}
	return union(values...)
}
