package daemon

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/image"
)

// Image is the outside image that a workload runs, or builds upon.
type Image struct {
	Repository string // such as "bitnami/postgresql"
	Name       string // its last part
	Tag        string
}

// ImageOf returns a workload's image.
func ImageOf(w *model.Workload) Image {
	ref := w.Image
	if w.BaseImage.Len() > 0 {
		ref = w.BaseImage
	}
	repository, tag := image.Name(ref.String())
	return Image{repository, path.Base(repository), tag}
}

// Values returns the word after each use of any of the options.
func Values(words []model.Text, options ...string) []model.Text {
	var values []model.Text
	for i := 1; i < len(words); i++ {
		if slices.Contains(options, words[i-1].String()) {
			values = append(values, words[i])
		}
	}
	return values
}

// Address reads the host and port of "host", "host:port" or a URL. port holds where it names none.
func Address(written string, port int) model.Address {
	if _, rest, found := strings.Cut(written, "://"); found {
		written = rest
	}
	if end := strings.IndexAny(written, "/?"); end >= 0 {
		written = written[:end]
	}
	if colon := strings.LastIndexByte(written, ':'); colon > strings.LastIndexByte(written, ']') {
		digits, _, _ := strings.Cut(written[colon+1:], model.Hole) // a variable after the port holds the path
		port, _ = Decimal(digits)
		written = written[:colon]
	}
	if written == "" || written == "unix" {
		return model.Address{Host: model.Hole}
	}
	return model.Address{Host: strings.ToLower(strings.Trim(written, "[]")), Port: port}
}

// ContainsAny reports whether s holds any of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
