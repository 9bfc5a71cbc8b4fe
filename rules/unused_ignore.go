package rules

import "poolcheck/internal/model"

// unusedIgnore has no check of its own: it is known only once the findings of all others are.
var unusedIgnore = Rule{
	ID: "unused-ignore", Severity: model.Warning,
	Summary: "an ignore comment that silences nothing or gives no reason",
}

// UnusedIgnore makes a finding of an ignore comment that is at fault.
func UnusedIgnore(comment model.Fault) model.Finding {
	return model.Finding{
		Rule: unusedIgnore.ID, Severity: unusedIgnore.Severity, At: comment.At, Subject: comment.Key, Message: comment.Message, Help: comment.Help,
	}
}
