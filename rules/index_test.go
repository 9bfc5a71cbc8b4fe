package rules_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"poolcheck/rules"
)

func TestTheManualListsEveryRule(t *testing.T) {
	index, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All() {
		row := fmt.Sprintf("| [`%s`](../rules/%s.md) | %s | %s |", rule.ID, strings.ReplaceAll(string(rule.ID), "-", "_"), rule.Severity, rule.Summary)
		if !strings.Contains(string(index), row) {
			t.Errorf("docs/rules.md lacks the row\n%s", row)
		}
	}
}
