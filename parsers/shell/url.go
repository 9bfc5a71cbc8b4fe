package shell

import (
	"strings"

	"poolcheck/internal/model"
)

// RequestedPath returns the path of the first HTTP address that a command names, as curl's or wget's does.
// An argument may be a whole script. The result is absent where there is none.
func RequestedPath(command []model.Text) model.Text {
	for _, argument := range command {
		for _, start := range []string{"http://", "https://", "localhost", "127.0.0.1"} {
			_, address, _ := argument.Cut(start)
			s := address.String() + " "
			if slash := strings.IndexAny(s, "/ \t\r\n"); s[slash] == '/' {
				return address.Slice(slash, slash+strings.IndexAny(s[slash:], " \t\r\n\"'`;|&)>"))
			}
		}
	}
	return model.Text{}
}
