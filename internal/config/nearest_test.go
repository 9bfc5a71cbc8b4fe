package config

import (
	"strings"
	"testing"
)

func TestUnknownNamesTheNearestOnlyIfItIsNear(t *testing.T) {
	few := []string{"k8s", "compose.yaml", "k8s"}
	for _, c := range []struct {
		word, hint string
		known      []string
	}{
		{"compose.yml", `the nearest is "compose.yaml"`, few},
		{"prod", "choose from compose.yaml, k8s", few},
		{"p0000", `the nearest is "p"`, strings.Split("abcdefghijklmnopqrstuvwxyz", "")},
		{"prod", "there is none", nil},
	} {
		if got := Unknown("deployment", c.word, c.known).Error(); !strings.HasSuffix(got, c.hint) {
			t.Errorf("got %s, want %s", got, c.hint)
		}
	}
}
