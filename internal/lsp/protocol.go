package lsp

import "poolcheck/internal/model"

// These are the few types of the Language Server Protocol that the server uses. Libraries that have
// them all add up to 100,000 lines to what pre-commit compiles on each user's machine.

// A position counts lines from 0, and UTF-16 code units within a line.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type initializeParams struct {
	RootURI          string `json:"rootUri"`
	WorkspaceFolders []struct {
		URI string `json:"uri"`
	} `json:"workspaceFolders"`
	Capabilities struct {
		Workspace struct {
			DidChangeWatchedFiles struct {
				DynamicRegistration bool `json:"dynamicRegistration"`
			} `json:"didChangeWatchedFiles"`
		} `json:"workspace"`
	} `json:"capabilities"`
}

// documentParams has the fields of every request and notification about one document.
type documentParams struct {
	TextDocument struct {
		URI  string `json:"uri"`
		Text string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
	Position position `json:"position"`
	Range    span     `json:"range"`
}

type severity int

const (
	severityError severity = iota + 1
	severityWarning
	severityInformation
	severityHint
)

type diagnostic struct {
	Range    span      `json:"range"`
	Severity severity  `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`

	finding *model.Finding // that it shows, if any
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type messageParams struct {
	Type    severity `json:"type"`
	Message string   `json:"message"`
}

type hover struct {
	Contents markup `json:"contents"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type codeAction struct {
	Title string        `json:"title"`
	Kind  string        `json:"kind"`
	Edit  workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

// codeContentModified answers a request that a newer edit has overtaken.
const codeContentModified = -32801

// capabilities asks for whole documents at each change.
const capabilities = `{
	"textDocumentSync": {"openClose": true, "change": 1, "save": true},
	"hoverProvider": true,
	"codeActionProvider": {"codeActionKinds": ["quickfix"]}
}`

// watchFiles asks to be told of changes on disk, as when another branch is checked out.
const watchFiles = `{"registrations": [{
	"id": "files",
	"method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [
		{"globPattern": "**/*.{java,kt,kts,gradle,xml,yml,yaml,json,properties,toml}"},
		{"globPattern": "**/*.{bicep,tf,tfvars,tpl,conf,cfg,cnf,ini,env,sh}"},
		{"globPattern": "**/{.env,.gitignore,Dockerfile}"}
	]}
}]}`
