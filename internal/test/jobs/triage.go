package jobs

import (
	"net/http"
	"net/url"
	"strings"
)

func fixDemo(s *scene) task {
	const wrong, right = "amount * percentOff", "(amount * percentOff) / 100"
	return task{
		budget: Budget{Calls: 9},
		withTools: func(a *agent) {
			call := func(tool string, args object) answer {
				args["owner"], args["name"] = "acme", "web"
				return a.call(tool, args)
			}
			overview := call("pull_request_read", object{"number": 1, "view": "overview"})
			mentions(overview.text(), "-18000", "test/discount.test.js")
			branch, thread := overview.Get("summary.head.ref").String(), overview.Get("unresolvedThreads.0")
			file := thread.Get("path").String()
			mentions(thread.Get("code").String(), wrong)
			head := call("commit_files", object{
				"branch": branch, "message": "Divide the percentage by 100",
				"files": []object{{"path": file, "replacements": []object{{"oldText": wrong, "newText": right}}}},
			}).Get("sha").String()
			same("the checks", "success", call("checks_read", object{"sha": head, "waitSeconds": 20}).Get("rollupStatus").String())
			call("reply_pull_request_review_thread", object{"number": 1, "threadId": thread.Get("id").String(), "body": "Done."})
			call("merge_pull_request", object{"number": 1, "expectedHeadSha": head})
		},
		check: func() {
			mentions(s.clone(s.cloneURL(s.origin.URL, "acme/web"), "--bare").git("show", "main:src/cart.js"), right)
		},
	}
}

func inbox(s *scene) task {
	const asked, conflicted, unasked = "Please review this", "Mine, with a conflict", "Not for me"
	for _, number := range s.author().get(project + "/pulls?pageSize=100").Get("pullRequests.#.number").Array() {
		s.author().send(http.MethodPatch, pull(number.Int()), object{"state": "closed"}) // Other jobs left them.
	}
	files := s.survey.code(2)
	propose := func(by client, title string, file int) int64 {
		sha := s.commit(s.survey.head, title, withLine(files[file], 10, "// "+title))
		return by.open(title, s.push(sha[:8], sha), s.branch("trunk"))
	}
	s.push("trunk", s.commit(s.survey.head, "Move the base", withLine(files[0], 10, "// A change on the base.")))
	propose(s.author(), conflicted, 0)
	propose(s.reviewer(), unasked, 1)
	s.reviewer().post(pull(propose(s.reviewer(), asked, 1))+"/requested_reviewers", object{"users": []string{"author@acme.example"}})

	judge := func(text string) {
		// The last is one of the demo's, in another namespace.
		for _, part := range []string{asked, conflicted, "Index products by word"} {
			mentions(text, part)
		}
		mentions(strings.ReplaceAll(text, conflicted, ""), "conflict")
		omits(text, unasked)
	}
	return task{
		budget:    Budget{Calls: 1, Bytes: 4000},
		withTools: func(a *agent) { judge(a.callWith("get_inbox", object{}).text()) },
		withREST: func(c client) {
			var text strings.Builder
			for _, namespace := range texts(c.get("/namespaces").Get("namespaces.#.namespace.slug")) {
				search := func(who string) answer {
					return answer{c.get("/search/pulls?q=%s", url.QueryEscape("is:open "+who+":@me org:"+namespace))}
				}
				mine := search("author")
				text.WriteString(search("review-requested").text() + mine.text())
				for _, link := range texts(mine.Get("pullRequests.#.webUrl")) {
					_, route, _ := strings.Cut(strings.Replace(link, "/pull/", "/pulls/", 1), "/codebase/")
					text.WriteString(answer{c.get("/repos/%s/mergeability", route)}.text())
				}
			}
			judge(text.String())
		},
	}
}
