package report

import (
	"strings"
	"testing"
	"unicode/utf8"

	"poolcheck/internal/model"
)

func TestExcerptShowsOnlyAKeyAndItsValue(t *testing.T) {
	// «» marks the span, and | a position with no width.
	for marked, want := range map[string]string{
		"      maximum-pool-size: «30» # password hunter2":         "      maximum-pool-size: 30",
		"\tproxy_read_timeout «15s»;":                              "    proxy_read_timeout 15s",
		"  timeout server «30s»":                                   "  timeout server 30s",
		`  - "POOL_SIZE=«20»"`:                                     `  - "POOL_SIZE=20"`,
		"size: ${POOL:«20»}":                                       "size: ${POOL:20}",
		"größe: «20»":                                              "größe: 20",
		"  «maximum-pool-sise»: 20":                                "  maximum-pool-sise: …",
		"hikari: {password: hunter2, maximum-pool-size: «30»}":     "… maximum-pool-size: 30}",
		"url: jdbc:postgresql://db/a?password=hunter2&timeout=«5»": "… timeout=5",
		`<Resource password="hunter2" maxTotal="«8»"/>`:            `… maxTotal="8"`,
		"command: --password hunter2 «max_connections»=5":          "… max_connections=…",
		"url: «jdbc:postgresql://db/a?password=hunter2»":           "url: …",
		"url: mysql://root:hunter2@«db»/a":                         "url: …",
		"maximum-pool-size: «hunter2»":                             "maximum-pool-size: …",
		"timeout: «${WAIT:hunter2}»":                               "timeout: …",
		"timeout: «PT1M30S»":                                       "timeout: PT1M30S",
		"path: «/health»":                                          "path: /health",
		"password: «hunter2»":                                      "password: …",
		"  |hikari: {password: hunter2}":                           "  hikari: …",
		"spring.datasource.password=|hunter2":                      "spring.datasource.password=…",
		"|root:hunter2@db":                                         "",
		"  |aHVudGVyMg==":                                          "",
		"|hunter2":                                                 "",
	} {
		before, rest, _ := strings.Cut(strings.Replace(marked, "|", "«»", 1), "«")
		span, after, _ := strings.Cut(rest, "»")
		at := model.Pos{Column: utf8.RuneCountInString(before) + 1, Width: utf8.RuneCountInString(span)}
		if got := cut(before+span+after, at, "the probe calls /health"); got.lead+got.value+got.tail != want {
			t.Errorf("%s gave %q, want %q", marked, got.lead+got.value+got.tail, want)
		}
	}
}

func TestExcerptOfCodeStopsAtLiterals(t *testing.T) {
	for lead, want := range map[string]string{"  var a = client.": "  var a = client.", "  @": "  @", `  login("hunter2").`: "… "} {
		if got := cut(lead+"call()", model.Pos{File: "A.java", Column: len(lead) + 1, Width: 4}, ""); got != (excerpt{lead: want, value: "call"}) {
			t.Errorf("%s gave %+v", lead, got)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add("size: 30", 7, 2)
	f.Add("\xff\t", 9, 9)
	f.Fuzz(func(t *testing.T, line string, column, width int) {
		if got := cut(line, model.Pos{Column: column % 1000, Width: width % 1000}, ""); !strings.Contains(string([]rune(line)), got.value) {
			t.Errorf("%q is not in the line", got.value)
		}
	})
}
