package report

import (
	"path"
	"strings"
	"unicode/utf8"
)

// pageWidth is the columns that the drawn views fit into.
const pageWidth = 80

// A cell is text with a style, which may be padded or cut to a width.
type cell struct {
	text  string
	style style
}

// ownSigns are one column wide. Asking for their width would build a table of all Unicode in every run.
var ownSigns = strings.NewReplacer("…", ".", "→", ".", "−", ".", "│", ".")

func widthOf(text string) int { return widths.StringWidth(ownSigns.Replace(Inert(text))) }

func blanks(n int) string { return strings.Repeat(" ", max(0, n)) }

// clip cuts the end off a text that is wider than width.
func clip(text string, width int) string {
	if widthOf(text) <= max(1, width) {
		return Inert(text)
	}
	kept := widths.Truncate(ownSigns.Replace(Inert(text)), max(1, width)-1, "")
	return string([]rune(Inert(text))[:utf8.RuneCountInString(kept)]) + "…"
}

func (c cell) left(width int) cell {
	c.text = clip(c.text, width)
	c.text += blanks(width - widthOf(c.text))
	return c
}

func (c cell) right(width int) cell {
	c.text = blanks(width-widthOf(c.text)) + c.text
	return c
}

// clipSource shortens where a value comes from: a path loses its leading folders, and a remark its end.
func clipSource(source string, width int) string {
	source = Inert(source)
	place := strings.TrimSuffix(source, " (assumed)")
	if widthOf(source) <= width {
		return source
	} else if !strings.HasSuffix(strings.TrimRight(place, "0123456789"), ":") {
		return clip(source, width)
	}
	// The folders of a build's standard layout tell less than the module's name.
	module, _, standard := strings.Cut("/"+place, "/src/main/")
	short := path.Join(module[strings.LastIndexByte(module, '/')+1:], "…", path.Base(place))
	if standard && widthOf(short) <= width {
		return short
	}
	for rest, more := place, true; more; {
		_, rest, more = strings.Cut(rest, "/")
		if more {
			place = rest
			if strings.Contains(place, "/") && widthOf(place)+2 <= width {
				return "…/" + place
			}
		}
	}
	if over := widthOf(place) - width; over > 0 {
		return widths.TruncateLeft(place, over+1, "…")
	}
	return place
}

// line writes cells side by side.
func (t *terminal) line(cells ...cell) {
	var line strings.Builder
	for _, c := range cells {
		if text := strings.TrimRight(c.text, " "); text != "" {
			line.WriteString(t.paint(c.style, text))
			c.text = c.text[len(text):]
		}
		line.WriteString(c.text)
	}
	t.linef("%s", strings.TrimRight(line.String(), " "))
}

// sourced writes cells, and a value's source in the room that they leave.
func (t *terminal) sourced(source string, cells ...cell) {
	room := pageWidth - 2
	for _, c := range cells {
		room -= widthOf(c.text)
	}
	t.line(append(cells, cell{text: "  "}, cell{clipSource(source, room), faint})...)
}

// wrapped writes a text within the width of the drawn views, and cuts a word that is wider.
func (t *terminal) wrapped(lead, body cell) {
	room := pageWidth - widthOf(lead.text)
	lines := wrap(body.text, room)
	for i, line := range lines {
		lines[i] = clip(line, room)
	}
	t.hanging(lead, body.style, lines)
}

// wrappedAt writes a text over as many lines as it needs. A long path or key stays whole.
func (t *terminal) wrappedAt(width int, lead, body cell) {
	t.hanging(lead, body.style, wrap(body.text, width-widthOf(lead.text)))
}

// hanging writes lines after a lead, each indented as far as the lead reaches.
func (t *terminal) hanging(lead cell, s style, lines []string) {
	for _, line := range lines {
		t.line(lead, cell{line, s})
		lead = cell{text: blanks(widthOf(lead.text))}
	}
}

// wrap breaks a text between words. It returns at least one line.
func wrap(text string, width int) []string { return fill(strings.Fields(Inert(text)), width) }

// fill puts as many words on each line as fit.
func fill(words []string, width int) []string {
	var lines []string
	line := ""
	for _, word := range words {
		if line != "" && widthOf(line)+1+widthOf(word) > width {
			lines = append(lines, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	return append(lines, line)
}

// heading writes a name and remarks on it, with a verdict at the right edge.
func (t *terminal) heading(name string, verdict cell, remarks ...string) {
	room := pageWidth - widthOf(verdict.text) - 2
	name = clip(name, room)
	room -= widthOf(name)
	if room < 4 || len(remarks) == 0 {
		t.line(cell{name, strong}, cell{text: blanks(room + 2)}, verdict)
		return
	}
	// The last remark is a deployment, whose end tells it from the others.
	last := len(remarks) - 1
	lead := strings.Join(append([]string{""}, remarks[:last]...), " · ") + " · "
	deployment := Inert(remarks[last])
	if over := widthOf(lead+deployment) - room; over > 0 && over+4 < widthOf(deployment) {
		deployment = widths.TruncateLeft(deployment, over+1, "…")
	}
	t.line(cell{name, strong}, cell{lead + deployment, faint}.left(room), cell{text: "  "}, verdict)
}

// others names the members of a group beside the one that was written out.
func (t *terminal) others(r *Report, names []string) {
	if len(names) > 0 {
		t.wrapped(cell{"  alike: ", faint}, cell{text: r.names(names)})
	}
}
