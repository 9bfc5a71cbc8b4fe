// Package lsp shows findings in an editor, through the Language Server Protocol.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/source"
)

// A server takes messages one by one and never waits in doing so. The analyses run beside that, one at a time.
type server struct {
	version string
	load    LoadFunc
	ended   chan error

	mu       sync.Mutex
	state    state
	cancel   context.CancelFunc // of the state's context
	canWatch bool
	shutDown bool

	working  sync.Mutex // held during an analysis, and guards what follows
	projects []*project
	shown    map[string]bool // the URIs that have diagnostics
	analysed context.Context // that of the state which the projects show
}

// A state is what the editor has told so far. Its maps are replaced, never changed.
type state struct {
	ctx       context.Context // done once there is a newer state
	folders   []string
	documents map[string]document // by real path
	disk      int                 // counts the events after which the files on disk may differ
}

// A document is a file that is open in the editor.
type document struct {
	uri  string
	text []byte
}

// Serve answers an editor until it says "exit" or goes away.
func Serve(in io.Reader, out io.Writer, version string, load LoadFunc) error {
	s := &server{version: version, load: load, ended: make(chan error, 1), shown: map[string]bool{}}
	s.state.ctx, s.cancel = context.WithCancel(context.Background())
	stream := jsonrpc2.NewBufferedStream(pipes{in, out}, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(context.Background(), stream, s, jsonrpc2.SetLogger(log.New(os.Stderr, "poolcheck: ", 0)))
	select {
	case err := <-s.ended:
		return err
	case <-conn.DisconnectNotify():
		return s.outcome()
	}
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

func (s *server) outcome() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.shutDown {
		return errors.New("the editor left without asking for a shutdown")
	}
	return nil
}

// Handle implements jsonrpc2.Handler. An error in sending means that the editor has gone, which ends Serve.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params documentParams
	if err := decode(request, &params); err != nil {
		reply(conn, request, nil, err)
		return
	}
	switch request.Method {
	case "initialize":
		result, err := s.initialize(request)
		reply(conn, request, result, err)
	case "initialized":
		if s.canWatch {
			_, _ = conn.DispatchCall(ctx, "client/registerCapability", json.RawMessage(watchFiles))
		}
		s.change(conn, func(*state) {})
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose":
		s.change(conn, func(next *state) { next.apply(request.Method, &params) })
	case "workspace/didChangeWatchedFiles":
		s.change(conn, func(next *state) { next.disk++ })
	case "textDocument/hover":
		answer(s, conn, request, &params, (*project).hover)
	case "textDocument/codeAction":
		answer(s, conn, request, &params, (*project).actions)
	case "shutdown":
		s.mu.Lock()
		s.shutDown = true
		s.cancel()
		s.mu.Unlock()
		reply(conn, request, json.RawMessage("null"), nil)
	case "exit":
		s.ended <- s.outcome()
	default:
		reply(conn, request, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: request.Method})
	}
}

func decode[T any](request *jsonrpc2.Request, params *T) error {
	if request.Params == nil {
		return nil
	}
	if err := json.Unmarshal(*request.Params, params); err != nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	return nil
}

// reply answers a request, and does nothing for a notification.
func reply(conn *jsonrpc2.Conn, request *jsonrpc2.Request, result any, err error) {
	failure := &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError}
	switch {
	case request.Notif:
		return
	case err == nil:
		_ = conn.Reply(context.Background(), request.ID, result)
		return
	case errors.Is(err, analyze.ErrStopped):
		failure = &jsonrpc2.Error{Code: codeContentModified, Message: "the document has changed"}
	case !errors.As(err, &failure):
		failure.Message = err.Error()
	}
	_ = conn.ReplyWithError(context.Background(), request.ID, failure)
}

func (s *server) initialize(request *jsonrpc2.Request) (json.RawMessage, error) {
	var params initializeParams
	if err := decode(request, &params); err != nil {
		return nil, err
	}
	var folders []string
	for _, folder := range params.WorkspaceFolders {
		folders = append(folders, pathOf(folder.URI))
	}
	if len(folders) == 0 && params.RootURI != "" {
		folders = []string{pathOf(params.RootURI)}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.folders = folders
	s.canWatch = params.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
	const result = `{"capabilities": %s, "serverInfo": {"name": "poolcheck", "version": %q}}`
	return fmt.Appendf(nil, result, capabilities, s.version), nil
}

// apply takes in a notification about a document.
func (st *state) apply(method string, params *documentParams) {
	uri := params.TextDocument.URI
	file := realPath(pathOf(uri))
	if file == "" {
		return
	}
	documents := map[string]document{}
	maps.Copy(documents, st.documents)
	st.documents = documents
	switch method {
	case "textDocument/didChange":
		for _, change := range params.ContentChanges {
			documents[file] = document{uri, []byte(change.Text)}
		}
		return
	case "textDocument/didOpen":
		documents[file] = document{uri, []byte(params.TextDocument.Text)}
		if len(st.folders) == 0 { // the editor has opened a single file
			st.folders = []string{folderAround(pathOf(uri))}
		}
	case "textDocument/didClose":
		delete(documents, file)
	}
	st.disk++ // not every editor watches the files
}

// change makes a newer state, which stops the work on the one before.
func (s *server) change(conn *jsonrpc2.Conn, edit func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shutDown {
		return
	}
	s.cancel()
	s.state.ctx, s.cancel = context.WithCancel(context.Background())
	edit(&s.state)
	st := s.state
	go func() { _ = s.work(conn, st, func() error { return nil }) }() // it tells the user what matters
}

// work brings the diagnostics up to a state, and then calls use. It fails if a newer state overtakes it.
func (s *server) work(conn *jsonrpc2.Conn, st state, use func() error) (err error) {
	s.working.Lock()
	defer s.working.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			s.projects = nil // what they have kept may be half made
			err = fmt.Errorf("poolcheck %s stopped on a bug of its own: %w", s.version, source.Crashed(cause))
			_ = conn.Notify(context.Background(), "window/logMessage", messageParams{severityError, err.Error()})
			_ = conn.Notify(context.Background(), "window/showMessage", messageParams{severityError, crashNotice})
		}
	}()
	if s.analysed != st.ctx && st.ctx.Err() == nil {
		s.refresh(conn, st)
	}
	if st.ctx.Err() != nil {
		return analyze.ErrStopped
	}
	return use()
}

const crashNotice = "poolcheck stopped on a bug of its own, so its findings are out of date; the log has the details"

func (s *server) refresh(conn *jsonrpc2.Conn, st state) {
	for _, folder := range st.folders[len(s.projects):] {
		s.projects = append(s.projects, &project{folder: folder, dir: realPath(folder), load: s.load})
	}
	byURI := map[string][]diagnostic{}
	for _, p := range s.projects {
		found := p.update(st, func(uri string, early []diagnostic) { s.publish(conn, uri, early) })
		if st.ctx.Err() != nil {
			return
		}
		for uri, diagnostics := range found {
			byURI[uri] = append(byURI[uri], diagnostics...)
		}
		if trouble := p.newTrouble(); trouble != "" {
			_ = conn.Notify(st.ctx, "window/showMessage", messageParams{severityWarning, "poolcheck: " + trouble})
		}
	}
	s.analysed = st.ctx
	for uri := range s.shown {
		if byURI[uri] == nil {
			s.publish(conn, uri, []diagnostic{})
		}
	}
	for uri, diagnostics := range byURI {
		s.publish(conn, uri, diagnostics)
	}
}

func (s *server) publish(conn *jsonrpc2.Conn, uri string, diagnostics []diagnostic) {
	_ = conn.Notify(context.Background(), "textDocument/publishDiagnostics", publishParams{uri, diagnostics})
	if len(diagnostics) > 0 {
		s.shown[uri] = true
	} else {
		delete(s.shown, uri)
	}
}

// answer replies to a request about a document, once the state in which it came has been analysed.
func answer[T any](
	s *server, conn *jsonrpc2.Conn, request *jsonrpc2.Request, params *documentParams,
	ask func(p *project, file string, params *documentParams) (T, error),
) {
	s.mu.Lock()
	st := s.state
	s.mu.Unlock()
	go func() {
		var result T
		err := s.work(conn, st, func() (err error) {
			if p, file := s.find(params.TextDocument.URI); p != nil {
				result, err = ask(p, file, params)
			}
			return err
		})
		reply(conn, request, result, err)
	}()
}

// find returns the first project that has checked a document, and the document's name in it.
func (s *server) find(uri string) (*project, string) {
	for _, p := range s.projects {
		if file := p.nameOf(realPath(pathOf(uri))); p.target != nil && p.tree.Has(file) {
			return p, file
		}
	}
	return nil, ""
}
