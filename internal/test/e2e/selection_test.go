package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// lists checks that a client's list has the tools in shown, and none in hidden.
func (w *world) lists(client *harness.Client, shown, hidden string) {
	w.t.Helper()
	names := client.ToolNames(w.t)
	for name := range strings.FieldsSeq(shown + " " + hidden) {
		equal(w.t, name+" is listed", slices.Contains(names, name), slices.Contains(strings.Fields(shown), name))
	}
}

// probes are one read and one write from each of several toolsets.
var probes = map[string]args{
	"get_repository": {"name": "acme/web"}, "commit_files": nil,
	"list_tags": {"name": "acme/web"}, "delete_branch": nil,
	"update_label": nil, "get_rate_limit": {},
}

// offers checks that of the probes, a client lists and can call just these.
func (w *world) offers(client *harness.Client, want string) {
	w.t.Helper()
	for tool, a := range probes {
		if !slices.Contains(strings.Fields(want), tool) {
			w.lists(client, "", tool)
			w.unsent(func() { client.Call(w.t, tool, a).Invalid(tool, "not available") })
		} else if a != nil {
			client.Call(w.t, tool, a).OK()
		}
	}
	w.lists(client, want, "")
}

func TestFlagsChooseToolsOnBothTransports(t *testing.T) {
	w := demoWorld(t)
	for flags, want := range map[string]string{
		"--toolsets=git,labels":                           "list_tags delete_branch update_label",
		"--tools=list_tags,get_repository":                "get_repository list_tags",
		"--toolsets=labels --tools=get_rate_limit":        "update_label get_rate_limit",
		"--toolsets=git --exclude-tools=list_tags":        "delete_branch",
		"--toolsets=git --tools=commit_files --read-only": "list_tags",
	} {
		options := harness.Options{Origin: w.proxy.URL, Flags: strings.Fields(flags), Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}}
		w.offers(harness.Serve(t, options).Connect(t, w.box.Tokens.User), want)
		w.offers(harness.Stdio(t, options, ""), want)
	}
	for flag, nearest := range map[string]string{"--toolsets=lables": "labels", "--tools=list_tag": "list_tags", "--exclude-tools=get_ap": "get_app"} {
		for _, command := range []string{"serve", "stdio"} {
			options := harness.Options{Origin: w.proxy.URL, Flags: []string{flag}, Env: []string{"CURSOR_AUTH_TOKEN=x", "ORIGIN_MCP_LISTEN=127.0.0.1:0"}}
			process := harness.Start(t, options.Command(t, command))
			equal(t, command+" "+flag+" fails", process.Wait(t) != 0, true)
			contains(t, process.Stderr.String(), nearest)
		}
	}
}

func TestHeadersNarrowButNeverWiden(t *testing.T) {
	w := demoWorld(t, "--toolsets=git,labels")
	with := func(name, value string) harness.Endpoint {
		return harness.Endpoint{URL: w.server.URL, Token: w.box.Tokens.User, Header: http.Header{name: {value}}}
	}
	w.offers(with("X-Mcp-Toolsets", "git, admin").Connect(t), "list_tags delete_branch")
	w.offers(with("X-Mcp-Toolsets", "all").Connect(t), "list_tags delete_branch update_label")
	w.offers(with("X-Mcp-Tools", "list_tags,get_repository").Connect(t), "list_tags")
	w.offers(with("X-Mcp-Exclude-Tools", "list_tags,update_label").Connect(t), "delete_branch")

	client, err := with("X-Mcp-Tools", "list_tag").Dial(t)
	if err == nil {
		_, err = client.Session.ListTools(t.Context(), nil)
	}
	if err == nil || !strings.Contains(err.Error(), "list_tags") {
		t.Errorf("want an error that suggests list_tags, got %v", err)
	}
}

func TestNoToolReachesARepositoryOutsideTheAllowlist(t *testing.T) {
	inBothScenes(t, func(_ *testing.T, s *scene) {
		s.world = s.serving(append(s.flags, "--repos=acme/other,acme/tools-*,elsewhere/*")...)
		s.each(func(s *scene, r row) {
			if r.args["owner"] == nil || r.args["name"] == nil {
				return
			}
			caller, name := s.callerOf(r), r.args["name"].(string)
			for _, spelling := range []args{
				nil,
				{"owner": "ACME", "name": strings.ToUpper(name)},
				{"owner": nil, "name": nil, "full_name": "acme/" + name},
				{"owner": nil, "name": nil, "repository": args{"owner": "acme", "repo": name}},
				{"owner": "_", "name": s.id},
			} {
				s.unsent(func() { caller.perform(r, spelling).Fails("forbidden", "--repos") })
			}
		})
	})
}

func TestEveryToolWorksInsideTheAllowlist(t *testing.T) {
	inBothScenes(t, func(_ *testing.T, s *scene) {
		allowed := []string{"author/*"}
		for _, r := range s.table {
			if name, named := r.args["name"].(string); named {
				allowed = append(allowed, "ACME/"+name)
			}
		}
		s.world = s.serving(append(s.flags, "--repos="+strings.Join(allowed, ","))...)
		s.each(func(s *scene, r row) { s.check(s.t, s.callerOf(r).perform(r), r.want) })
	})
}

func TestOtherRepositoriesLeaveNoTrace(t *testing.T) {
	open, _ := pullWorld(t)
	w := open.serving("--repos=acme/" + strings.ToUpper(open.name) + "*")
	// Even an empty page's token would tell that there are others.
	for tool, caller := range map[string]*world{"list_repositories": w, "list_installation_repositories": w.installation()} {
		a := map[string]args{"list_repositories": {"owner": "acme"}}[tool]
		caller.bare(tool, joined(a, args{"pageSize": 1})).Has(`{"repositories":[{"name":%v}],"nextPageToken":null}`, w.name)
		caller.bare(tool, joined(a, args{"pageSize": 1, "filter": "s"})).Has(`{"repositories":[],"nextPageToken":null}`)
	}
	w.bare("list_namespaces", nil).Has(`{"namespaces":[{"slug":"acme"}]}`)

	for _, search := range []args{
		{"query": "org:acme is:open"},
		{"query": "USER:Acme"},
		{"query": "is:open", "owner": "acme"},
		{"query": "is:open OR is:closed", "owner": "acme"},
		{"query": "is:open OR is:closed", "owner": "acme", "name": w.name},
		{"query": "repo:acme/" + w.name + " (change OR discounts)"},
	} {
		w.bare("search_pull_requests", search).Has(`{"totalCount":1,"nextPageToken":null,"pullRequests":[{"repository":{"name":%v}}]}`, w.name)
	}
	w.bare("search_pull_requests", args{"query": "org:acme discounts"}).Has(`{"totalCount":0,"pullRequests":[]}`)
	open.serving("--repos=acme/none").bare("search_pull_requests", args{"query": "org:acme"}).Has(`{"totalCount":0,"pullRequests":[]}`)

	mine := "repo:acme/" + w.name
	w.unsent(func() {
		w.bare("list_repositories", args{"owner": "author"}).Fails("forbidden", "--repos")
		for _, query := range []string{"repo:acme/web", `REPO:"ACME/WEB"`, mine + " repo:acme/web", "org:author", "repo:_/" + w.id} {
			w.bare("search_pull_requests", args{"query": query}).Fails("forbidden", "--repos")
		}
		for _, query := range []string{mine + " OR is:open", mine + " (repo:acme/web)", mine + ",acme/web", "(org:acme)", mine + " -repo:acme/web"} {
			w.bare("search_pull_requests", args{"query": query}).Fails("validation_error", "--repos")
		}
	})

	// Should Origin ever search more widely than it is asked to.
	w.proxy.On("/search/", func(rw http.ResponseWriter, r *http.Request, origin http.Handler) {
		r.URL.RawQuery = "q=repo:acme/web+" + mine
		origin.ServeHTTP(rw, r)
	})
	w.bare("search_pull_requests", args{"query": mine}).Has(`{"totalCount":1,"pullRequests":[{"repository":{"name":%v}}]}`, w.name)

	w.client = w.stdio([]string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}, "--repos=acme/"+w.name)
	w.call("get_repository").OK()
	w.unsent(func() { w.call("get_repository", args{"name": "web"}).Fails("forbidden", "--repos") })
}

func TestAllowedRepositoriesComeInFullPages(t *testing.T) {
	w := demoWorld(t, "--repos=acme/*0")
	var endless atomic.Bool
	w.proxy.On("/repos/acme$", func(rw http.ResponseWriter, r *http.Request, origin http.Handler) {
		page := r.URL.Query().Get("pageToken") + "p"
		items, next := list(100, `{"fullName":"acme/`+page+`%d"}`), page
		if endless.Load() {
			items = ""
		} else if page == "pppp" {
			next = ""
		}
		harness.Reply(200, `{"repositories":[`+items+`],"nextPageToken":"`+next+`"}`)(rw, r, origin)
	})
	type page struct{ Repositories []struct{ FullName string } }
	all := pages[page](func(next args) *harness.Result {
		return w.bare("list_repositories", joined(next, args{"owner": "acme"}))
	})
	equal(t, "page sizes", mapped(all, func(p page) int { return len(p.Repositories) }), []int{30, 10})
	equal(t, "where the pages meet", all[0].Repositories[29].FullName+" "+all[1].Repositories[0].FullName, "acme/ppp100 acme/pppp10")
	w.sentOne(func() { w.bare("list_repositories", args{"owner": "acme", "pageSize": 5}).Has(`{"nextPageToken":"~"}`) })
	w.bare("list_repositories", args{"owner": "acme", "pageToken": "p"}).Fails("validation_error", "pageToken")

	endless.Store(true)
	w.bare("list_repositories", args{"owner": "acme"}).Fails("validation_error", "give filter")
}

func TestInstallationsOutsideReposAreLeftOut(t *testing.T) {
	w := demoWorld(t, "--repos=acme/web")
	w.as(w.box.Tokens.App).bare("list_app_installations", args{}).Has(`{"installations":[{"owner":"acme"}]}`)
	w.serving("--repos=other/web").as(w.box.Tokens.App).bare("list_app_installations", args{}).Has(`{"installations":[]}`)
}
