package e2e

import (
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestUpdatingARulesetKeepsWhatIsLeftOut(t *testing.T) {
	w := newWorld(t)
	actors := []args{{"bypassMode": "always", "user": reviewerID}, {"bypassMode": "pull_request_only", "group": releasersID}, {"bypassMode": "always", "app": w.box.AppID}}
	created := w.call("create_ruleset", protection, args{"bypassActors": actors}).Has(`{"name":"Protect","description":"For releases","kind":"merge_branch",
		"includedRefNames":["refs/heads/release/*"],"excludedRefNames":["refs/heads/release/old"],
		"rules":[{"ruleType":"pull_request","parameters":{"requiredApprovingReviewCount":2}}],
		"bypassActors":[{"kind":"user","id":%v},{"kind":"group","id":%v,"bypassMode":"pull_request_only"},{"kind":"app","id":%v}]}`, reviewerID, releasersID, w.box.AppID)
	id, want := args{"rulesetId": harness.As[made](created).ID}, harness.As[args](created)
	for _, change := range []args{
		{"enforcement": "disabled"}, {"description": ""}, {"includedRefNames": []any{"~ALL"}},
		{"excludedRefNames": []any{}}, {"bypassActors": []any{}}, {"rules": []any{}},
	} {
		w.call("update_ruleset", id, change).OK()
		want = joined(want, change)
		equal(t, "ruleset", harness.As[args](w.call("get_ruleset", id)), want)
	}

	w.proxy.On("^GET .*/rulesets/", harness.Reply(200, `{"name":"Old","bypassActors":[{"bypassMode":"always","team":{"groupPublicId":"grp_1"}},{"bypassMode":"always","robot":{}}]}`))
	w.call("get_ruleset", id).Has(`{"bypassActors":[{"kind":"group","id":"grp_1"},{}]}`)
	w.unwritten(func() { w.call("update_ruleset", id, args{"enforcement": "active"}).Fails("conflict", "bypassActors") })
}

func TestLongListsOfRulesetsAndGrantsSayThatTheyAreCut(t *testing.T) {
	w := demoWorld(t)
	w.proxy.On("/namespaces/acme/grants$", harness.Reply(200, `{}`))
	for n, cut := range map[int]bool{100: false, 101: true} {
		w.proxy.On("/rulesets$", harness.Reply(200, `{"rulesets":[`+list(n, `{"id":"rs_%d"}`)+`]}`))
		w.proxy.On("/web/grants$", harness.Reply(200, `{"grants":[`+list(n, `{"user":{"id":"user_%d"},"permission":"read"}`)+`]}`))
		for _, tool := range []string{"list_rulesets", "get_repository_access"} {
			got := harness.As[struct {
				Rulesets, Grants []struct{}
				Note             string
			}](w.call(tool).Has(`{"truncated":%v}`, cut))
			equal(t, tool+" rows", len(got.Rulesets)+len(got.Grants), 100)
			equal(t, tool+" says how to get the rest", got.Note != "", cut)
		}
	}
}

func TestRepositoryAccess(t *testing.T) {
	w := newWorld(t)
	// The namespace gives the author admin, maintainers read, and the team's members write.
	w.call("get_repository_access").Has(`{"teamAdmins":"admin","teamMembers":"write","truncated":false,"grants":[
		{"kind":"user","id":%v,"display":"Author","namespacePolicy":"admin","repoPolicy":null,"effectivePolicy":"admin"},
		{"kind":"group","id":%v,"namespacePolicy":"read","effectivePolicy":"read"}]}`, authorID, maintainersID)

	w.call("update_repository", args{"visibility": "private"}).Has(`{"visibility":"private","allowMergeCommit":true}`)
	w.call("get_repository_access").Has(`{"teamAdmins":"admin","teamMembers":"none","grants":[{"effectivePolicy":"admin"},{"namespacePolicy":"read","effectivePolicy":"none"}]}`)
	w.reviewer().call("get_repository").Fails("not_found")

	for _, grant := range []args{
		{"user": authorID, "permission": "read"}, {"group": maintainersID, "permission": "write"},
		{"user": releaserID, "permission": "write"}, {"teamGroup": "members", "permission": "read"},
	} {
		w.call("grant_repository_access", grant).Has(`{"permission":%v}`, grant["permission"])
	}
	w.call("get_repository_access", args{"owner": "_", "name": w.id}).Has(`{"teamMembers":"read","grants":[
		{"namespacePolicy":"admin","repoPolicy":"read","effectivePolicy":"admin"},{"namespacePolicy":"read","repoPolicy":"write","effectivePolicy":"write"},
		{"id":%v,"namespacePolicy":null,"effectivePolicy":"write"}]}`, releaserID)
	w.call("get_collaborator_permission", args{"userId": reviewerID}).Has(`{"user":{"id":%v},"permission":"write"}`, reviewerID)

	const own = `{"namespacePolicy":null,"repoPolicy":"~","effectivePolicy":null}`
	w.as(w.box.UserToken(t, settingsRead)).call("get_repository_access").
		Has(`{"teamAdmins":null,"teamMembers":"read","note":"~namespace:settings:read","grants":[` + own + "," + own + "," + own + `]}`)

	w.call("revoke_repository_access", args{"group": maintainersID}).OK()
	w.call("get_collaborator_permission", args{"userId": reviewerID}).Has(`{"permission":"read"}`)
	w.invalid("grant_repository_access", args{"user": authorID, "group": maintainersID, "permission": "read"}, "only one")
}
