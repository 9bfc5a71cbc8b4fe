//go:build external

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestWithTools runs testdata/tools, whose scripts use pre-commit, actionlint, GoReleaser and the shells.
func TestWithTools(t *testing.T) {
	// The scripts build poolcheck, so they share the user's Go caches and way to the module proxy.
	var variables []string
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	runScripts(t, "tools", append(variables, "HOME="+t.TempDir(), "SSL_CERT_FILE="+os.Getenv("SSL_CERT_FILE"))...)
}
