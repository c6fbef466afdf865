package chain

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

var (
	// firstClause matches what a tool's description says that it does, without its advice to a model.
	firstClause = regexp.MustCompile(`^.*?(?:[.;] |\.?$)`)
	// statedDefault matches the end of a parameter's description.
	statedDefault = regexp.MustCompile(`Default:? (.+?)\.?$`)
)

// question says what the call will do, to what, and with every argument in full.
// An answer that is bound to its text is thus bound to all of those.
func (c *call) question(ctx context.Context) (string, error) {
	owner, name := c.Arguments.NamedRepository()
	effect := strings.TrimRight(firstClause.FindString(gjson.Get(c.Tool.Definition, "description").Str), ".; ")
	lines := []string{fmt.Sprintf("Run %s on %s?", c.Tool.Name, strings.Trim(owner+"/"+name, "/")), effect + "."}

	if number := c.parsed("number").Int(); number > 0 {
		described, err := c.request.Dispatcher.DescribePull(ctx, c.Origin, owner, name, number)
		if err != nil {
			return "", err
		}
		lines = append(lines, described...)
	}
	lines = append(append(lines, ""), c.argumentLines(owner, name)...)
	for i, line := range lines {
		lines[i] = visible(line)
	}
	return strings.Join(lines, "\n"), nil
}

// parsed returns a parameter's value as the tool will see it, under whichever
// alias and in whichever form it was given.
func (c *call) parsed(param string) gjson.Result {
	fields, _ := json.Marshal(c.Arguments) // They are plain data.
	for field, value := range gjson.ParseBytes(fields).ForEach {
		if strings.EqualFold(field.Str, param) {
			return value
		}
	}
	return gjson.Result{}
}

// argumentLines gives all but the repository, and the defaults of those left out.
func (c *call) argumentLines(owner, name string) (lines []string) {
	// A map would show only the last of two members with one name.
	for key, value := range gjson.ParseBytes(c.JSON).ForEach {
		switch {
		case value.Type == gjson.Null, key.Str == "owner" && value.Str == owner, key.Str == "name" && value.Str == name:
		case value.Type == gjson.String:
			lines = append(lines, key.Str+": "+strconv.QuoteToGraphic(value.Str))
		default:
			lines = append(lines, key.Str+": "+value.Get("@ugly").Raw)
		}
	}
	for key, schema := range gjson.Get(c.Tool.Definition, "inputSchema.properties").ForEach {
		stated := statedDefault.FindStringSubmatch(schema.Get("description").Str)
		if stated == nil {
			continue
		}
		if value := c.parsed(key.Str); value.Exists() && value.String() == "" {
			lines = append(lines, key.Str+": "+stated[1])
		}
	}
	slices.Sort(lines)
	return lines
}

// visible spells out what could hide text, or pass for another line of the question.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
