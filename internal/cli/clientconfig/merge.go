package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	"origin-mcp/internal/auth/credential"
)

// A table is a decoded JSON object or TOML table. The members are the client's
// and the person's, so their types are unknown.
type table = map[string]any

// A format is a language of settings.
type format struct {
	decode func(text []byte) (table, error)
	// edit changes as little of text as it can, to make it say want and not have.
	edit func(text []byte, have, want table, newline string) ([]byte, error)
}

const byteOrderMark = "\uFEFF"

// Merge returns the text of a client's file with this server in it. Comments,
// layout and all else that the file says stay as they are.
func (c Client) Merge(old []byte, setup Setup) ([]byte, error) {
	text, marked := bytes.CutPrefix(old, []byte(byteOrderMark))
	fresh := c.Settings(setup)
	if len(bytes.TrimSpace(text)) == 0 {
		return fresh, nil
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not in UTF-8: save it so, and try again")
	}
	have, err := c.format.decode(text)
	if err != nil {
		return nil, err
	}
	ours, err := c.format.decode(fresh)
	if err != nil {
		return nil, err
	}
	want, err := mergeFile(have, ours, setup)
	if err != nil {
		return nil, err
	}

	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if text, err = c.format.edit(text, have, want, newline); err != nil {
		return nil, err
	}
	if got, err := c.format.decode(text); err != nil || !reflect.DeepEqual(got, want) {
		return nil, errors.New("the way that it lists servers cannot be edited safely: leave out --write, and paste the settings in")
	}
	if marked {
		text = append([]byte(byteOrderMark), text...)
	}
	return text, nil
}

// mergeFile adds to a file's members ours: the servers, and VS Code's prompts.
func mergeFile(have, ours table, setup Setup) (table, error) {
	want := maps.Clone(have)
	for key, value := range ours {
		switch theirs := have[key]; {
		case theirs == nil:
			want[key] = value
		case reflect.TypeOf(theirs) != reflect.TypeOf(value):
			return nil, fmt.Errorf("its %q is not of the kind that the client expects", key)
		case key == "inputs":
			want[key] = mergePrompts(theirs.([]any), value.([]any))
		default:
			servers := maps.Clone(asTable(theirs))
			servers[serverName] = mergeEntry(asTable(servers[serverName]), asTable(asTable(value)[serverName]), setup)
			want[key] = servers
		}
	}
	return want, nil
}

func mergePrompts(theirs, ours []any) []any {
	for _, prompt := range ours {
		if !slices.ContainsFunc(theirs, func(p any) bool { return asTable(p)["id"] == asTable(prompt)["id"] }) {
			theirs = append(slices.Clip(theirs), prompt)
		}
	}
	return theirs
}

// mergeEntry keeps what the person added to the entry: a timeout, a list of
// disabled tools, a proxy, a header, a secret in the placeholder's place.
func mergeEntry(theirs, ours table, setup Setup) table {
	if !slices.Equal(addresses(theirs), addresses(ours)) {
		theirs = withoutSecrets(theirs)
	}
	entry := without(theirs, slices.Concat(headerKeys, []string{"type", "command", "args", "url", "httpUrl", "bearer_token_env_var", "env", "env_vars"})...)
	maps.Copy(entry, ours)
	keep := func(key string, dropped ...string) {
		merged := without(asTable(ours[key]))
		maps.Copy(merged, without(asTable(theirs[key]), dropped...))
		if len(merged) > 0 {
			entry[key] = merged
		}
	}

	if ours["command"] == nil {
		for _, key := range headerKeys {
			keep(key, "Authorization", "authorization")
		}
		return entry
	}
	stale := slices.DeleteFunc(slices.Clone(secretVariables), func(name string) bool {
		return slices.Contains(setup.Variables, name) || asTable(ours["env"])[name] != nil
	})
	keep("env", stale...)
	if names, ok := ours["env_vars"].([]any); ok {
		old, _ := theirs["env_vars"].([]any)
		entry["env_vars"] = slices.Concat(names, slices.DeleteFunc(slices.Clone(old), func(item any) bool {
			name, _ := item.(string)
			return slices.Contains(stale, name) || slices.Contains(names, any(name))
		}))
	}
	return entry
}

var (
	headerKeys      = []string{"headers", "http_headers", "env_http_headers"}
	secretVariables = append(slices.Clone(credential.Variables), bridgeVariable)
	address         = regexp.MustCompile(`https?://\S+`)
)

// addresses returns where an entry sends its secrets: its URL, the bridge's, or
// those that its flags give for Origin.
func addresses(entry table) []string {
	args, _ := entry["args"].([]any)
	return address.FindAllString(fmt.Sprintln(append([]any{entry["url"], entry["httpUrl"]}, args...)...), -1)
}

// withoutSecrets leaves out all that could take a secret to another address.
func withoutSecrets(entry table) table {
	rest := without(entry, slices.Concat(headerKeys, []string{"headersHelper", "auth", "oauth"})...)
	rest["env"] = without(asTable(entry["env"]), secretVariables...)
	return rest
}

// asTable returns nil for any other value.
func asTable(value any) table {
	t, _ := value.(table)
	return t
}

// without returns a copy, never nil, that lacks the keys.
func without(t table, keys ...string) table {
	rest := table{}
	for key, value := range t {
		if !slices.Contains(keys, key) {
			rest[key] = value
		}
	}
	return rest
}
