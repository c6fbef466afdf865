package e2e

import "slices"

// A row is one successful call of a tool in a scene, and what is true of it. An
// example in tools.yaml makes one. Those here add what an example cannot say: a
// hook's round trips and other branches, and states that the demo lacks.
type row struct {
	tool string
	args args
	// token is the caller's kind, if it is not a user.
	token string
	// scope is one that the call cannot do without.
	scope string
	// missing replaces arguments so as to name something that does not exist.
	// A repository that does not exist is tried wherever one is named.
	missing args
	// want is a pattern that the result fits.
	want string
	// trips has, for each round trip to Origin, how many requests make it together.
	// It is nil if that is not known.
	trips []int
}

func (r row) view() string {
	view, _ := r.args["view"].(string)
	return view
}

const (
	installation = "installation"
	app          = "app"

	metadataRead  = "repository:metadata:read"
	contentsRead  = "repository:contents:read"
	contentsWrite = "repository:contents:write"
	pullsRead     = "repository:pull_requests:read"
	pullsWrite    = "repository:pull_requests:write"
	reviewsRead   = "repository:pull_requests:reviews:read"
	reviewsWrite  = "repository:pull_requests:reviews:write"
	checksRead    = "repository:checks:read"
	labelsWrite   = "repository:labels:write"
	rulesetsRead  = "repository:rulesets:read"
	rulesetsWrite = "repository:rulesets:write"
	settingsRead  = "repository:settings:read"
	settingsWrite = "repository:settings:write"

	absentSHA = "1234567890123456789012345678901234567890"
)

var (
	one    = []int{1}
	noPull = args{"number": 99}
	noRef  = args{"ref": "nowhere"}
	noSHA  = args{"sha": absentSHA}
)

// here and pull return arguments about the scene's repository.
func (s *scene) here(more ...args) args {
	return joined(args{"owner": "acme", "name": s.name}, more...)
}

func (s *scene) pull(number int, more ...args) args {
	return joined(s.here(more...), args{"number": number})
}

// rows are in an order in which each succeeds after those before it.
func (s *scene) rows() []row {
	return slices.Concat(s.repositoryRows(), s.gitRows(), s.pullReadRows(), s.checkRows(), s.discussionRows(), s.labelRows(), s.adminRows(), s.pullWriteRows())
}

func (s *scene) repositoryRows() []row {
	icons := args{"owner": "acme", "name": "icons"}
	return []row{
		{"get_repository", icons, "", "", nil, `{"fullName":"acme/icons","mirror":{}}`, one},
		{"list_repositories", args{"owner": "acme", "filter": s.name}, "", "namespace:repositories:read", args{"owner": "nobody"}, `{"repositories":[{"owner":"acme"}]}`, one},
		{"create_repository", args{"owner": "acme", "name": "made-" + s.id}, "", "namespace:repositories:create", args{"owner": "nobody"}, `{"owner":"acme","defaultBranch":"main"}`, one},
		{"create_repository", args{"name": "made-" + s.id}, "", "", nil, `{"owner":"author"}`, []int{1, 1}},
		{"sync_mirror", joined(icons, args{"ref": "refs/heads/main"}), "", "repository:mirror:sync", args{"ref": "refs/heads/nowhere"}, `{"status":"completed"}`, one},
		{"list_installation_repositories", args{"filter": s.name}, installation, "", nil, `{"repositories":[{"owner":"acme"}]}`, one},
	}
}

func (s *scene) gitRows() []row {
	edit := args{"branch": "edit", "expectedHeadSha": s.ready, "message": "Edit", "files": []args{
		{"path": "src/app.txt", "replacements": []args{{"oldText": "line 7\n", "newText": "seven\n"}}},
		{"path": "README.md", "replacements": []args{{"oldText": "Demo", "newText": "Test"}}},
	}}
	return []row{
		{"get_file_contents", s.here(args{"path": "README.md"}), "", contentsRead, args{"path": "nothing"}, `{"content":"# Demo\n"}`, one},
		{"get_file_contents", s.here(args{"path": "src", "ref": "feature/x"}), "", contentsRead, noRef, `{"type":"dir","entries":[{"name":"app.txt"}]}`, []int{1, 1}},
		{"get_file_contents", s.here(args{"path": "big.txt", "endLine": 1}), "", contentsRead, noRef, `{"content":"big\n","size":1200000}`, []int{1, 1, 1}},
		{"read_files", s.here(args{"paths": []string{"README.md", "nothing"}}), "", contentsRead, noRef, `{"files":[{"content":"# Demo\n"}],"missing":["nothing"]}`, one},
		{"get_git_tree", s.here(), "", contentsRead, noSHA, `{"truncated":false}`, one},
		{"get_git_tree", s.here(args{"sha": "feature/x"}), "", contentsRead, args{"sha": "feature/nowhere"}, `{"entries":[{"path":"README.txt"},{},{}]}`, []int{1, 1}},
		{"grep_contents", s.here(args{"query": "Demo"}), "", contentsRead, noRef, `{"matches":[{"path":"README.md","lineNumber":1}]}`, one},
		{"list_branches", s.here(args{"prefix": "feature/x"}), "", contentsRead, nil, `{"branches":[{"sha":"` + s.x + `"}]}`, one},
		{"list_commits", s.here(args{"ref": "feature/x"}), "", contentsRead, noRef, `{"commits":[{"sha":"` + s.x + `"},{},{}]}`, one},
		{"commit_read", s.here(args{"view": "metadata", "sha": s.x}), "", contentsRead, noSHA, `{"stats":{"additions":1}}`, one},
		{"commit_read", s.here(args{"view": "files", "sha": s.x}), "", contentsRead, noSHA, `{"files":[{"status":"renamed"},{"patch":null}]}`, one},
		{"commit_read", s.here(args{"view": "patch", "sha": s.x}), "", contentsRead, noSHA, `{"patch":"~+line 101\n"}`, []int{2, 2, 4}},
		{"compare_commits", s.here(args{"view": "summary", "base": s.main, "head": s.x}), "", contentsRead, args{"head": "nowhere"}, `{"status":"ahead"}`, one},
		{"compare_commits", s.here(args{"view": "summary", "base": "feature/x", "head": "feature/z"}), "", contentsRead, args{"head": "feature/nowhere"}, `{"aheadBy":2}`, []int{2, 1}},
		{"compare_commits", s.here(args{"view": "files", "base": "main", "head": s.x}), "", contentsRead, args{"path": "nothing"}, `{"files":[{},{"patch":"~+line 101"}]}`, one},
		{"create_branch", s.here(args{"branch": "new/a", "ref": s.x}), "", contentsWrite, args{"ref": absentSHA}, `{"branch":"new/a","sha":"` + s.x + `"}`, one},
		{"create_branch", s.here(args{"branch": "new/b", "ref": "ready"}), "", "repository:contents:", noRef, `{"sha":"` + s.ready + `"}`, []int{1, 1}},
		{"commit_files", s.here(edit), "", "repository:contents:", args{"branch": "nowhere"}, `{"previousHeadSha":"` + s.ready + `"}`, []int{3, 2, 1}},
	}
}

func (s *scene) pullReadRows() []row {
	view := func(number int, view string) args { return s.pull(number, args{"view": view}) }
	upload := func(name string) args { return s.pull(1, args{"url": s.uploads + name}) }
	return []row{
		{"list_pull_requests", s.here(args{"state": "all"}), "", pullsRead, nil, `{"pullRequests":[{"number":4},{"merged":true},{"stack":{"parent":1}},{"number":1}]}`, one},
		{"search_pull_requests", s.here(args{"query": "is:merged"}), "", "repository:pull_requests:", nil, `{"pullRequests":[{"number":3}],"totalCount":1}`, one},
		{"pull_request_read", view(1, "summary"), "", pullsRead, noPull, `{"labels":["bug"],"requestedReviewers":{"users":[{"id":"` + releaserID + `"}]}}`, []int{2}},
		{"pull_request_read", view(3, "summary"), "", pullsRead, noPull, `{"merged":true,"state":"closed"}`, []int{2}},
		{"pull_request_read", view(1, "files"), "", pullsRead, noPull, `{"files":[{"previousFilename":"README.md"},{"additions":1}]}`, one},
		{"pull_request_read", view(1, "commits"), "", pullsRead, noPull, `{"commits":[{"sha":"` + s.x + `"}]}`, one},
		{"pull_request_read", view(1, "reviews"), "", reviewsRead, noPull, `{"reviews":[{"verdict":"comment"},{"verdict":"approve"}]}`, one},
		{"pull_request_read", view(1, "comments"), "", reviewsRead, noPull, `{"comments":[{"body":"Why?"},{"body":"Spare"}]}`, []int{2, 1}},
		{"pull_request_read", view(2, "stack"), "", pullsRead, noPull, `{"parent":1,"mergePrefix":[1,2]}`, []int{1, 1}},
		{"pull_request_read", view(4, "stack"), "", pullsRead, noPull, `{"parent":null,"children":[],"mergePrefix":[4]}`, one},
		{"pull_request_read", joined(view(1, "threads"), args{"threadIds": []string{s.thread.ThreadID}}), "", reviewsRead, noPull, `{"threads":[{"comments":[{"body":"Why?"}]}]}`, []int{2, 1}},
		{"pull_request_read", view(1, "overview"), "", pullsRead, noPull, `{"summary":{"number":1},"checks":{"rollupStatus":"failure"}}`, []int{6, 4, 1}},
		{"get_pull_request_requirements", s.pull(4), "", pullsRead, noPull, `{"mergeable":true,"blockers":[],"headSha":"` + s.ready + `"}`, one},
		{"get_pull_request_attachment", upload("image"), "", pullsRead, noPull, `{"delivery":"inline"}`, one},
		{"get_pull_request_attachment", upload("video" + signed), "", pullsRead, noPull, `{"delivery":"url"}`, one},
		{"get_pull_request_attachment", upload("text"), "", pullsRead, noPull, `{"reason":"not_an_image"}`, []int{1, 2}},
	}
}

func (s *scene) checkRows() []row {
	const failed = `{"rollupStatus":"failure","failing":[{"name":"test"}]}`
	target := func(kind, key string, value any) args { return s.here(args{"target": args{"type": kind, key: value}}) }
	return []row{
		{"checks_read", target("pull_request", "number", 1), "", pullsRead, target("pull_request", "number", 99), failed, []int{1, 3, 1}},
		{"checks_read", target("commit", "sha", s.x), "", checksRead, target("commit", "sha", "nowhere"), failed, []int{2, 1}},
		{"checks_read", target("suite", "checkSuiteId", s.run.CheckSuiteID), "", checksRead, target("suite", "checkSuiteId", "crg_none"), failed, []int{2, 1}},
		{"checks_read", target("run", "checkRunId", s.run.ID), "", checksRead, target("run", "checkRunId", "cr_none"), failed, []int{1, 1}},
	}
}

func (s *scene) discussionRows() []row {
	thread, noThread := args{"threadId": s.thread.ThreadID}, args{"threadId": "cth_none"}
	text := args{"body": "Text"}
	return []row{
		{"create_pull_request_review", s.pull(1, text, args{"event": "COMMENT", "comments": []args{{"body": "Here", "anchor": lines(1, 2)}}}), "", reviewsWrite, noPull, `{"state":"comment"}`, one},
		{"create_pull_request_inline_comment", s.pull(1, text, args{"anchor": lines(8, 9)}), "", reviewsWrite, args{"versionNumber": 9}, `{"line":8}`, one},
		{"reply_pull_request_review_thread", s.pull(1, thread, text), "", reviewsWrite, noThread, `{"body":"Text"}`, one},
	}
}

func (s *scene) labelRows() []row {
	noLabels := args{"labels": []string{"none"}}
	return []row{
		{"update_pull_request_labels", s.pull(1, args{"labels": []string{"spare"}}), "", pullsWrite, noLabels, `{"labels":["spare"]}`, one},
		{"add_pull_request_labels", s.pull(1, args{"labels": []string{"bug"}}), "", pullsWrite, noLabels, `{"labels":["bug","spare"]}`, one},
	}
}

func (s *scene) adminRows() []row {
	ruleset, noRuleset := args{"rulesetId": s.ruleset.ID}, args{"rulesetId": "rs_none"}
	return []row{
		{"update_ruleset", s.here(ruleset, args{"rulesetName": "Guard"}), "", "repository:rulesets:", noRuleset, `{"name":"Guard"}`, []int{1, 1, 1}},
		{"get_repository_access", s.here(), "", settingsRead, nil, `{"truncated":false}`, []int{3}},
	}
}

func (s *scene) pullWriteRows() []row {
	noParent := args{"parentPullNumber": 99}
	return []row{
		{"create_pull_request", s.here(args{"title": "Draft", "head": "edit", "base": "main", "draft": true}), "", pullsWrite, nil, `{"number":5,"draft":true}`, []int{2}},
		{"create_pull_request", s.here(args{"title": "Z", "head": "feature/z", "parentPullNumber": 2}), "", "repository:pull_requests:", noParent, `{"number":6,"stackParent":2}`, []int{2, 1, 1}},
		{"update_pull_request_base", s.pull(6, args{"base": "main"}), "", "repository:pull_requests:", noPull, `{"base":{"ref":"main"},"stackParent":null}`, []int{2, 1}},
		{"update_pull_request_base", s.pull(6, args{"parentPullNumber": 1}), "", "repository:pull_requests:", noParent, `{"stackParent":1}`, []int{2, 1, 1}},
		{"merge_pull_request", s.pull(4, args{"expectedHeadSha": s.ready}), "", contentsWrite, noPull, `{"mergedPrefix":[4],"skippedDescendants":[]}`, one},
		{"update_pull_request", s.pull(2, args{"state": "closed"}), "", pullsWrite, noPull, `{"state":"closed"}`, one},
		{"list_pull_requests", s.here(args{"state": "closed", "head": "feature/y"}), "", pullsRead, nil, `{"pullRequests":[{"closedAt":"~T"}]}`, one},
		{"pull_request_read", s.pull(2, args{"view": "summary"}), "", pullsRead, noPull, `{"closedAt":"~T"}`, []int{2}},
	}
}
