package signin

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

var web = harness.Args{"owner": "acme", "name": "web"}

func (p *person) keepsRefreshing(t *testing.T) {
	t.Helper()
	seen := map[string]bool{}
	for range 4 {
		p.Call(t, "get_repository", web).Has(`{"fullName":"acme/web"}`)
		seen[p.token(t).RefreshToken] = true
	}
	if len(seen) != 4 || p.prompts.Load() != 1 {
		t.Errorf("%d refresh tokens after %d sign-ins, want 4 after 1", len(seen), p.prompts.Load())
	}
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	sandbox := harness.StartSandbox(t, "--oauth", "--toolsets=all")
	for name, test := range map[string]func(*testing.T, *harness.Sandbox){
		"OneReplica":                       testOneReplica,
		"TwoReplicas":                      testTwoReplicas,
		"StoreOutageLetsNobodyInAndPasses": testStoreOutageLetsNobodyInAndPasses,
		"ReadOnly":                         testReadOnly,
		"ActingAsThePerson":                testActingAsThePerson,
		"FindingRepositories":              testFindingRepositories,
		"FaultySettings":                   testFaultySettings,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, sandbox)
		})
	}
}

func testOneReplica(t *testing.T, sandbox *harness.Sandbox) {
	s := startSite(t, sandbox, 1, "--metrics-listen=127.0.0.1:0")
	s.alwaysRefresh.Store(true)
	p := s.signIn(t, reviewer, "write")
	p.keepsRefreshing(t)

	s.ping(t, "", `HTTP 401 Bearer resource_metadata="`+publicURL+`/.well-known/oauth-protected-resource/mcp", scope="read write"`+"\n")
	contains(t, send(t, s.web, http.MethodGet, publicURL+"/mcp/readonly", "", ""), "HTTP 401", `/mcp/readonly", scope="read"`)
	for _, other := range []string{sandbox.Tokens.User, sandbox.Tokens.InstallationUser, sandbox.APIKey} {
		s.ping(t, other, "HTTP 401", `error="invalid_token"`, "only its own access tokens")
	}
	contains(t, send(t, &http.Client{Transport: newTransport()}, http.MethodGet, s.replicas[0].MetricsURL, "", ""), `origin_mcp_http_responses_total{code="201"} 1`)
	access := p.token(t).AccessToken
	contains(t, send(t, s.web, http.MethodGet, sandbox.URL+harness.APIPrefix+"/rate_limit", access, ""), "HTTP 401")

	s.replicas[0].Kill()
	s.replicas[0] = harness.Serve(t, s.options)
	s.ping(t, access, "HTTP 401")
	p.Call(t, "get_repository", web).OK()
	if p.prompts.Load() != 2 {
		t.Errorf("%d sign-ins, want one more after a restart", p.prompts.Load())
	}
}

func testTwoReplicas(t *testing.T, sandbox *harness.Sandbox) {
	redis := harness.StartRedis(t)
	s := startSite(t, sandbox, 2, "--redis-url", redis.URL)
	s.alwaysRefresh.Store(true)
	p := s.signIn(t, reviewer, "write")
	p.keepsRefreshing(t)

	s.replicas[0].Kill()
	s.replicas[0] = harness.Serve(t, s.options)
	p.keepsRefreshing(t)

	cli := func(args ...string) string {
		output, err := exec.Command("redis-cli", append([]string{"--no-auth-warning", "-u", strings.Replace(redis.URL, "//:", "//default:", 1)}, args...)...).Output()
		harness.Must(t, err)
		return string(output)
	}
	keys := strings.Fields(cli("keys", "*"))
	stored := strings.Join(keys, " ") + cli(append([]string{"mget"}, keys...)...)
	contains(t, stored, "origin-mcp:grant:", `"serial":`)
	for _, secret := range []string{"omcp_", "user_", "reviewer"} {
		if strings.Contains(stored, secret) {
			t.Errorf("the store holds %q: %s", secret, stored)
		}
	}

	token := p.token(t)
	s.ping(t, token.AccessToken, "HTTP 200")
	contains(t, send(t, s.web, http.MethodPost, publicURL+"/oauth/revoke", "", "token="+token.RefreshToken), "HTTP 200")
	s.ping(t, token.AccessToken, "HTTP 401", "revoked")
}

func testStoreOutageLetsNobodyInAndPasses(t *testing.T, sandbox *harness.Sandbox) {
	redis := harness.StartRedis(t)
	s := startSite(t, sandbox, 1, "--redis-url", redis.URL)
	access := s.signIn(t, reviewer, "write").token(t).AccessToken
	redis.Kill()
	s.ping(t, access, "HTTP 503", "store of sign-ins")
	if line := s.replicas[0].AwaitLog(t, "sign-in failed"); strings.Contains(line, harness.RedisPassword) {
		t.Errorf("the log holds the password: %s", line)
	}
	redis.Start(t)
	s.signIn(t, reviewer, "write").Call(t, "get_repository", web).OK()
}

func testReadOnly(t *testing.T, sandbox *harness.Sandbox) {
	s := startSite(t, sandbox, 1, "--redis-url", harness.StartRedis(t).URL, "--access-token-lifetime=2h")
	p := s.signIn(t, author, "read")
	if life := p.token(t).ExpiresIn; life != 7200 {
		t.Errorf("the token lasts %d s", life)
	}
	for _, tool := range p.Tools(t) {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is listed", tool.Name)
		}
	}
	p.Call(t, "create_branch", harness.Args{"owner": "acme", "name": "web", "branch": "x"}).Invalid("read-only")

	// A replica behind a recording proxy shows what Origin is sent.
	origin := harness.NewProxy(t, sandbox.URL)
	s.options.Origin = origin.URL
	s.replicas[0] = harness.Serve(t, s.options)
	result := p.Call(t, "get_repository", web).OK()
	requests := origin.Take()
	minted := requests[len(requests)-1].Token()
	comments := sandbox.URL + harness.APIPrefix + "/repos/acme/web/pulls/1/comments"
	contains(t, send(t, s.web, http.MethodGet, comments, minted, ""), "HTTP 200")
	contains(t, send(t, s.web, http.MethodPost, comments, minted, `{"body":"Hello"}`), "HTTP 403")
	s.replicas[0].AwaitLog(t, "get_repository")
	if shown := result.Text + s.replicas[0].Stderr.String(); strings.Contains(shown, minted) || strings.Contains(shown, "omcp_") {
		t.Errorf("a token shows in %s", shown)
	}
}

func testActingAsThePerson(t *testing.T, sandbox *harness.Sandbox) {
	// The sandbox's own server has a --commit-author.
	p := signIn(t, &http.Client{Transport: newTransport()}, sandbox.URL+"/mcp", reviewer, "write")
	head := harness.As[struct{ SHA string }](p.Call(t, "create_branch", harness.Args{"owner": "acme", "name": "web", "branch": "mine"})).SHA
	p.Call(t, "commit_files", harness.Args{
		"owner": "acme", "name": "web", "branch": "mine", "expectedHeadSha": head,
		"message": "Add a note", "files": []harness.Args{{"path": "note.txt", "content": "Hello\n"}},
	}).OK()
	harness.Match(t, string(sandbox.REST(t, sandbox.Tokens.User, http.MethodGet, "/repos/acme/web/commits/mine", "")),
		`{"commit":{"author":{"name":"reviewer","email":"reviewer@acme.example"}}}`)
	contains(t, p.Call(t, "blame", harness.Args{"owner": "acme", "name": "web", "ref": "mine", "path": "note.txt"}).OK().Text, "Add a note")

	listed := p.ToolNames(t)
	for tool, want := range map[string]bool{
		"list_namespaces": true, "list_repositories": true, "merge_pull_request": true,
		"search_pull_requests": false, "list_installation_repositories": false, "enable_pull_request_auto_merge": false,
	} {
		if slices.Contains(listed, tool) != want {
			t.Errorf("%s is listed: want %v", tool, want)
		}
	}
}

func TestLeavingTheTeam(t *testing.T) {
	t.Parallel()
	sandbox := harness.StartSandbox(t, "--oauth")
	// With room for one token, each person's call takes a new mint after the other's.
	s := startSite(t, sandbox, 1, "--max-tokens=1")
	leaver, stayer := s.signIn(t, reviewer, "write"), s.signIn(t, author, "write")
	contains(t, send(t, s.web, http.MethodDelete, sandbox.URL+"/sandbox/members/"+reviewer, "", ""), "HTTP 204")
	stayer.Call(t, "get_repository", web).OK()
	contains(t, leaver.Call(t, "get_repository", web).String(), "Only members of the team")
	s.replicas[0].AwaitLog(t, "signed out")
	stayer.Call(t, "get_repository", web).OK()
}

func testFindingRepositories(t *testing.T, sandbox *harness.Sandbox) {
	for _, name := range []string{"a-secret", "b-open", "c-secret", "d-open", "z-secret"} {
		sandbox.REST(t, sandbox.Tokens.User, http.MethodPost, "/repos/acme", `{"name":"`+name+`"}`)
		if strings.HasSuffix(name, "secret") {
			sandbox.REST(t, sandbox.Tokens.User, http.MethodPatch, "/repos/acme/"+name, `{"visibility":"private"}`)
		}
	}
	list := func(p *person, filter string) (pages []string) {
		for args := (harness.Args{"owner": "ACME", "filter": filter, "pageSize": 2}); args["pageToken"] != ""; {
			page := harness.As[struct {
				Repositories  []struct{ Name string }
				NextPageToken string
			}](p.Call(t, "list_repositories", args))
			var names []string
			for _, repository := range page.Repositories {
				names = append(names, repository.Name)
			}
			pages, args["pageToken"] = append(pages, strings.Join(names, " ")), page.NextPageToken
		}
		return pages
	}
	s := startSite(t, sandbox, 1, "--max-result=4000")
	member, admin := s.signIn(t, reviewer, "read"), s.signIn(t, author, "write")
	limited := startSite(t, sandbox, 1, "--repos=acme/*-open").signIn(t, author, "read")
	member.Call(t, "list_namespaces", nil).Has(`{"namespaces":[{"slug":"acme","type":"team"}]}`)
	member.Call(t, "list_repositories", harness.Args{"owner": "author"}).Fails("not_found", "acme")
	for _, c := range []struct {
		who    *person
		filter string
		want   []string
	}{
		{member, "", []string{"b-open d-open", "icons web"}},
		{member, "secret", []string{""}},
		{member, "acme", []string{""}},
		{admin, "SECRET", []string{"a-secret c-secret", "z-secret"}},
		{limited, "", []string{"b-open d-open"}},
	} {
		if got := list(c.who, c.filter); !slices.Equal(got, c.want) {
			t.Errorf("with the filter %q: got the pages %q, want %q", c.filter, got, c.want)
		}
	}
	keptResultsAreOnePersons(t, admin, member, "a-secret")
}

// keptResultsAreOnePersons has admin fill the cache from a repository that member cannot read.
func keptResultsAreOnePersons(t *testing.T, admin, member *person, name string) {
	sha := harness.As[struct{ SHA string }](admin.Call(t, "commit_files", harness.Args{
		"owner": "acme", "name": name, "branch": "main", "message": strings.Repeat("A long story.\n", 500),
		"files": []harness.Args{{"path": "plan.txt", "content": "Hello\n"}},
	})).SHA
	read := harness.Args{"owner": "acme", "name": name, "sha": sha}
	next := harness.As[struct{ NextPageToken string }](admin.Call(t, "commit_read", read)).NextPageToken
	member.Call(t, "commit_read", read).Fails("not_found")
	if read["pageToken"] = next; next == "" {
		t.Fatal("the result was not cut")
	}
	contains(t, admin.Call(t, "commit_read", read).OK().Text, "A long story.")
	member.Call(t, "commit_read", read).Fails("not_found")
}

func testFaultySettings(t *testing.T, sandbox *harness.Sandbox) {
	_, key, _ := ed25519.GenerateKey(nil)
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	otherKey := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	public, app := "--public-url="+publicURL, appVariables(sandbox)
	refused := func(t *testing.T, want string, env []string, flags ...string) {
		process := harness.Start(t, harness.Options{Origin: sandbox.URL, Env: env, Flags: flags}.Command(t, "serve", "--listen=127.0.0.1:0"))
		if status, said := process.Wait(t), process.Stderr.String(); status == 0 || !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
			t.Errorf("%v: exit status %d, want an error with %q: %s", flags, status, want, said)
		}
	}
	refused(t, "ORIGIN_APP_ID is not set", nil, public)
	refused(t, "not even /mcp", app, public+"/mcp")
	refused(t, "must be https", app, "--public-url=http://mcp.example.com")
	refused(t, "no use without --public-url", app, "--redis-url=redis://127.0.0.1")
	refused(t, "cannot sign people in", append(slices.Clone(app), "ORIGIN_APP_PRIVATE_KEY="+otherKey), public)
	refused(t, "cannot sign people in", append(slices.Clone(app), "ORIGIN_INSTALLATION_ID=i_other"), public)
	t.Run("the store's password", func(t *testing.T) {
		refused(t, "--redis-url: WRONGPASS", app, public, "--redis-url", strings.Replace(harness.StartRedis(t).URL, harness.RedisPassword, "hunter2", 1))
	})
}
