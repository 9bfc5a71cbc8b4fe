package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/config"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
	"poolcheck/internal/source"
	"poolcheck/internal/source/sourcetest"
)

const (
	settings = "src/main/resources/application.yml"
	shop     = `-- pom.xml --
<project><artifactId>shop</artifactId>
<parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>` +
		`<version>3.5.0</version></parent>
<dependencies>
<dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-web</artifactId></dependency>
<dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-jdbc</artifactId></dependency>
</dependencies></project>
-- src/main/resources/application.yml --
spring.datasource:
  url: jdbc:postgresql://db/shop?password=hunter2
  hikari: {pool-name: 😀, maximum-pool-size: 30}
-- compose.yaml --
services:
  db: {image: "postgres:17"}
  shop:
    build: .
    scale: 4
-- compose.dev.yaml --
services:
  shop: {build: ., environment: [SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE=2]}
`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An editor is a client of a server in the same process.
type editor struct {
	testing.TB
	dir       string
	conn      *jsonrpc2.Conn
	published chan publishParams
	shown     map[string][]diagnostic
}

func load(dir string, read ReadFunc) (Setup, error) {
	in := config.Input{}
	if contents, err := read(filepath.Join(dir, config.FileName), os.ReadFile); err == nil {
		in.File = model.FileText(config.FileName, string(contents))
	}
	declared, err := config.Load(in)
	return Setup{source.Dir(dir), analyze.Options{Config: declared}, func(*report.Target) error { return nil }}, err
}

func startIn(t testing.TB, dir string, load LoadFunc) *editor {
	e := &editor{TB: t, dir: dir, published: make(chan publishParams, 10_000), shown: map[string][]diagnostic{}}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(serverIn, serverOut, "test", load) }()
	e.conn = jsonrpc2.NewConn(t.Context(),
		jsonrpc2.NewBufferedStream(pipes{clientIn, clientOut}, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() {
		must(t, clientOut.Close())
		must(t, serverOut.Close())
		<-ended
	})
	must(t, e.conn.Call(t.Context(), "initialize", initializeParams{RootURI: uriOf(dir)}, nil))
	must(t, e.conn.Notify(t.Context(), "initialized", struct{}{}))
	return e
}

func start(t *testing.T, load LoadFunc) *editor {
	dir := filepath.Join(t.TempDir(), "내 shop")
	must(t, os.CopyFS(dir, sourcetest.Files(shop)))
	return startIn(t, dir, load)
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params publishParams
	if request.Method == "textDocument/publishDiagnostics" && decode(request, &params) == nil {
		e.published <- params
	}
}

func (e *editor) uri(file string) string { return uriOf(filepath.Join(e.dir, file)) }

func (e *editor) params(file, rest string, args ...any) json.RawMessage {
	return fmt.Appendf(nil, `{"textDocument": {"uri": %q`+rest+`}`, append([]any{e.uri(file)}, args...)...)
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func (e *editor) open(file string) string {
	contents, _ := os.ReadFile(filepath.Join(e.dir, file)) // a new file is empty
	must(e,
		e.conn.Notify(e.Context(), "textDocument/didOpen", e.params(file, `, "text": %s}`, quoted(string(contents)))))
	return string(contents)
}

func (e *editor) edit(file, text string) {
	must(e, e.conn.Notify(e.Context(), "textDocument/didChange",
		e.params(file, `}, "contentChanges": [{"text": %s}]`, quoted(text))))
}

func (e *editor) hover(file string, line int) string {
	var answer hover
	must(e, e.conn.Call(e.Context(), "textDocument/hover", e.params(file, `}, "position": {"line": %d}`, line),
		&answer))
	return answer.Contents.Value
}

func (e *editor) actions(file string, line int) (actions []codeAction) {
	params := e.params(file, `}, "range": {"start": {"line": %d}, "end": {"line": %d}}`, line, line)
	must(e, e.conn.Call(e.Context(), "textDocument/codeAction", params, &actions))
	return actions
}

// diagnostics returns those of a file that are more than hints. The server publishes before it answers a request.
func (e *editor) diagnostics(file string) []diagnostic {
	e.hover(file, 0)
	for len(e.published) > 0 {
		params := <-e.published
		e.shown[params.URI] = params.Diagnostics
	}
	return slices.DeleteFunc(slices.Clone(e.shown[e.uri(file)]),
		func(d diagnostic) bool { return d.Severity == severityHint })
}

func TestFindingsFollowUnsavedEdits(t *testing.T) {
	e := start(t, load)
	found := e.diagnostics(settings)
	if len(found) != 1 || found[0].Range != (span{position{2, 45}, position{2, 47}}) ||
		found[0].Severity != severityError {
		t.Fatalf("got %+v", found)
	}
	if links := found[0].Related; len(links) != 1 || links[0].Location.URI != e.uri("compose.yaml") ||
		links[0].Location.Range.Start.Line != 4 {
		t.Errorf("it links to %+v", links)
	}
	compose := e.open("compose.yaml")
	if there := e.diagnostics("compose.yaml"); len(there) != 1 || there[0].Range.Start.Line != 4 {
		t.Errorf("the open manifest shows %+v", there)
	}
	e.edit("compose.yaml", strings.Replace(compose, "scale: 4", "scale: 1", 1))
	if left := e.diagnostics(settings); len(left) > 0 {
		t.Errorf("after the repair: %+v", left)
	}
	must(t, e.conn.Notify(t.Context(), "textDocument/didClose", e.params("compose.yaml", "}")))
	if back := e.diagnostics(settings); len(back) != 1 {
		t.Errorf("after closing without saving: %+v", back)
	}
}

func TestTheConfigurationFollowsUnsavedEditsToo(t *testing.T) {
	e := start(t, load)
	e.open(config.FileName)
	e.edit(config.FileName, "[databases.db]\nmax-conections = 500\n")
	if found := e.diagnostics(config.FileName); len(found) != 1 || found[0].Range.Start.Line != 1 {
		t.Errorf("got %+v", found)
	}
	e.edit(config.FileName, "[databases.db]\nmax-connections = 500\n")
	if left := slices.Concat(e.diagnostics(config.FileName), e.diagnostics(settings)); len(left) > 0 {
		t.Errorf("got %+v", left)
	}
}

func TestHoverShowsEachDeploymentAndNoSecret(t *testing.T) {
	e := start(t, load)
	sourcetest.Check(t, e.hover(settings, 2), "maximum-pool-size\ncompose.yaml\n30\ncompose.dev.yaml:2")
	sourcetest.Check(t, e.hover(settings, 1), "db:5432/shop\n!hunter2")
	if text := e.hover(settings, 0); text != "" {
		t.Errorf("a line with no value gives %s", text)
	}
}

func TestQuickFixesWorkOnUnsavedText(t *testing.T) {
	e := start(t, load)
	e.edit(settings, strings.ReplaceAll("# new\n"+e.open(settings), "\n", "\r\n"))
	var got []string
	for _, action := range e.actions(settings, 3) {
		got = append(got, fmt.Sprintf("%s %#v", action.Title, fmt.Sprint(action.Edit.Changes[e.uri(settings)])))
	}
	want := []string{
		`Set maximum-pool-size to 21 (changes compose.yaml) "[{{{3 45} {3 47}} 21}]"`,
		`Ignore connection-budget here "[{{{3 0} {3 0}}   # poolcheck:ignore connection-budget TODO say why\r\n}]"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestAPoolSizeThatManyFindingsCiteStaysQuiet(t *testing.T) {
	const code = "src/main/java/Orders.java"
	e := start(t, load)
	must(t, os.CopyFS(e.dir, sourcetest.Files("-- "+code+" --\n")))
	e.open(settings)
	e.open(code)
	e.edit(code, `import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.*;
@org.springframework.boot.autoconfigure.SpringBootApplication @RestController class Orders {
  org.springframework.jdbc.core.JdbcTemplate jdbc;
  @PostMapping("/a") @Transactional public void a() throws Exception { jdbc.update("a"); Thread.sleep(5000); }
  @PostMapping("/b") @Transactional public void b() throws Exception { jdbc.update("b"); Thread.sleep(5000); }
}`)
	for _, action := range e.actions(settings, 2) {
		if strings.Contains(action.Title, "remote-call-in-transaction") {
			t.Errorf("the size's line offers %q, which edits another file", action.Title)
		}
	}
	cited := slices.DeleteFunc(e.diagnostics(settings), func(d diagnostic) bool {
		return d.Code != "remote-call-in-transaction"
	})
	if len(cited) != 1 || !strings.Contains(cited[0].Message, "1 more finding") {
		t.Errorf("got %+v", cited)
	}
}

func TestNoCommentIsOfferedInsideAValue(t *testing.T) {
	e := start(t, load)
	e.edit("compose.yaml", e.open("compose.yaml")+"    environment:\n      JAVA_TOOL_OPTIONS: >\n"+
		"        -Xmx1g\n        -Dspring.datasource.hikari.maximum-pool-size=40\n")
	actions := e.actions("compose.yaml", 8)
	if len(actions) != 1 || !strings.HasPrefix(actions[0].Title, "Set") {
		t.Errorf("got %+v", actions)
	}
}

func TestANewerEditStopsTheRunBeforeIt(t *testing.T) {
	entered, release, finished := make(chan bool, 10), make(chan bool), 0
	e := start(t, func(dir string, read ReadFunc) (Setup, error) {
		entered <- true
		<-release
		setup, err := load(dir, read)
		setup.Narrow = func(*report.Target) error { finished++; return nil }
		return setup, err
	})
	<-entered
	overtaken, err := e.conn.DispatchCall(t.Context(), "textDocument/hover", e.params(settings, "}"))
	must(t, err)
	text := e.open(settings)
	for _, size := range []string{"1", "10"} {
		e.edit(settings, strings.Replace(text, "30", size, 1))
	}
	// The answer to an unknown request shows that the server has taken in all before it.
	var failure *jsonrpc2.Error
	if err := e.conn.Call(t.Context(), "unknown", nil, nil); !errors.As(err, &failure) ||
		failure.Code != jsonrpc2.CodeMethodNotFound {
		t.Errorf("got %v", err)
	}
	close(release)
	if found := e.diagnostics(settings); len(found) > 0 || finished != 1 {
		t.Errorf("%d runs came to their end, with %+v", finished, found)
	}
	if err := overtaken.Wait(t.Context(), nil); !errors.As(err, &failure) || failure.Code != codeContentModified {
		t.Errorf("the overtaken request got %v", err)
	}
}
