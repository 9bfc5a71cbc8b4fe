package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"poolcheck/internal/model"
)

// longDefault is a library's read timeout that outlasts any caller.
const longDefault = 2 * time.Minute

// repairedTogether is what the clients of one finding share: a setting, or a file that builds them for each call.
type repairedTogether struct {
	at   model.Pos
	what string
}

// checkClientTimeouts is the part of missing-timeout that is about calls of other systems.
func (c scope) checkClientTimeouts() {
	var order []repairedTogether
	groups := map[repairedTogether][]model.Finding{}
	for _, client := range c.service.Activity.Clients {
		f, found := c.clientTimeoutFinding(client)
		if !found || !isRepeated(client.Site) {
			continue
		}
		key := repairedTogether{at: f.At}
		if !client.Shared && f.At.File == client.At.File {
			key = repairedTogether{at: model.FileStart(f.At.File), what: client.What}
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], f)
	}
	for _, key := range order {
		c.report("call", worstOf(groups[key]))
	}
}

// listHiddenTimeouts lists each setting of a read timeout that the repository does not show.
func (c scope) listHiddenTimeouts() {
	listed := map[string]bool{}
	for _, client := range c.service.Activity.Clients {
		timeout := client.Timeout
		isHidden := !timeout.Known() && timeout.Key != "" && timeout.Note != ""
		if isHidden && isRepeated(client.Site) && !listed[timeout.Key] {
			listed[timeout.Key] = true
			c.unknown("the read timeout of "+withArticle(client.What), timeout.Origin, "10000")
		}
	}
}

// worstOf returns the gravest of some findings, which cites the places of the others.
func worstOf(findings []model.Finding) model.Finding {
	slices.SortStableFunc(findings, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Measure, a.Measure), a.At.Compare(b.At))
	})
	worst := findings[0]
	worst.AlsoIgnoredAt = slices.Clone(worst.AlsoIgnoredAt)
	for _, other := range findings[1:] {
		worst.Related = append(append(worst.Related, other.At), other.Related...)
		worst.AlsoIgnoredAt = append(worst.AlsoIgnoredAt, other.AlsoIgnoredAt...)
	}
	slices.SortFunc(worst.Related, model.Pos.Compare)
	worst.Related = slices.DeleteFunc(slices.Compact(worst.Related), func(at model.Pos) bool { return at == worst.At })
	worst.Measure = 0
	return worst
}

func (c scope) clientTimeoutFinding(client model.RemoteClient) (f model.Finding, found bool) {
	timeout := client.Timeout
	call := withArticle(client.What)
	f = findingAt(client.Site)
	f.At = place(timeout.Pos, client.At)
	f.Subject = client.What
	f.Help = timeoutHelp(client)
	f.Related = append([]model.Pos{client.At}, client.Ends...) // A new limit must suit all of its calls.
	f.Consequence = "A peer that goes silent keeps each thread that calls it, until none is left."
	switch {
	case model.Finite(client.Lost) && !timeout.Written() && timeout.Known():
		f.At = client.Lost.Pos
		f.Message = fmt.Sprintf("this read timeout is lost when the client gets another request factory, so %s "+
			"may wait %s",
			call, lasting(timeout.V))
		f.Help = "set the timeout on the request factory that the client ends up with"
	case timeout.V == model.Forever && client.Holds != nil:
		f.Measure = 1 // Of the findings for one place, this one is shown.
		f.Message = fmt.Sprintf("a connection is held during %s that has no timeout", call)
		f.Consequence = "A transaction timeout cannot interrupt it, so a peer that goes silent keeps every " +
			"connection for ever."
	case timeout.V == model.Forever:
		f.Message = call + " has no read timeout"
	case timeout.V >= longDefault && !timeout.Written():
		f.Message = fmt.Sprintf("%s has only the read timeout of %s, which is %s", call, client.Engine, span(timeout.V))
		f.Consequence = "A peer that goes silent keeps each caller's database connection that long."
		if client.Holds == nil {
			f.Severity, f.Consequence = model.Note, "A peer that goes silent keeps each thread that calls it that long."
		}
	default:
		return f, false
	}
	f.Rows = []model.Row{c.timeRow("read timeout", "client.read-timeout", timeout)}
	// A client that Spring keeps serves the running application, even where we do not see which threads use it.
	if client.Reach == model.ReachUnknown && client.Holds == nil && !client.Shared {
		f.Severity, f.Consequence = model.Note, "No known handler, job or listener makes the call."
	}
	return f, true
}

func timeoutHelp(client model.RemoteClient) string {
	const enough = "longer than its slowest good answer"
	key := client.Timeout.Key
	switch {
	case client.Timeout.Written():
		return "give it a limit that is " + enough
	case strings.Contains(key, ".mail."):
		return fmt.Sprintf("set %s and %s to 10000 (10 s), or longer if the mail server is slower",
			key, strings.TrimSuffix(key, "timeout")+"connectiontimeout")
	case key != "":
		return fmt.Sprintf("set %s to a limit that is %s, and set the connect timeout too", key, enough)
	}
	return fmt.Sprintf("%s, with a limit that is %s", cmp.Or(client.Advice, "give the client a read timeout"), enough)
}
