// Package demo fills a forge with people, and with repositories to try things on.
package demo

import (
	_ "embed"
	"strings"
	"time"

	"golang.org/x/tools/txtar"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
)

var (
	//go:embed history/web.txtar
	webHistory []byte
	//go:embed history/icons.txtar
	iconsHistory []byte
)

// Team is the demo's people.
type Team struct {
	Author, Reviewer *forge.User
	maintainers      *forge.Group
	releasers        *forge.Group
}

// fixedID returns an id that is the same in every sandbox, so that docs and tests can name it.
func fixedID(prefix, name string) string {
	return prefix + "_" + strings.Repeat("0", 26-len(name)) + name
}

// AddTeam adds the users, their groups, the namespace acme and the author's own.
func AddTeam(f *forge.Forge) (t Team, err error) {
	user := func(handle, role string) *forge.User {
		name := strings.ToUpper(handle[:1]) + handle[1:]
		f.Users = append(f.Users, &forge.User{ID: fixedID("user", handle), Email: handle + "@acme.example", DisplayName: name, Handle: handle, Role: role})
		return f.Users[len(f.Users)-1]
	}
	group := func(slug string, members ...*forge.User) *forge.Group {
		f.Groups = append(f.Groups, &forge.Group{ID: fixedID("grp", slug), Slug: slug, Members: members})
		return f.Groups[len(f.Groups)-1]
	}
	t.Author, t.Reviewer = user("author", forge.Admins), user("reviewer", forge.Members)
	t.maintainers = group("maintainers", t.Author, t.Reviewer)
	t.releasers = group("releasers", user("releaser", forge.Members))
	user("outsider", "")
	f.AddPersonalNamespace(t.Author)
	f.Home, err = f.Team("acme")
	return t, err
}

// AddRepos adds acme/web and the mirror acme/icons, each unless its name is
// taken. It returns the directory of the mirror's source. If live is true,
// acme/web's CI and reviewer act on what happens there.
func (t Team) AddRepos(f *forge.Forge, live bool) (mirrorSource string, err error) {
	if !f.Home.Has("web") {
		if err := t.addWeb(f, live); err != nil {
			return "", err
		}
	}
	if f.Home.Has("icons") {
		return "", nil
	}
	mirror, err := f.Home.CreateRepo("icons", "main")
	if err != nil {
		return "", err
	}
	if mirror.Source, err = f.Store.Init("main"); err != nil {
		return "", err
	}
	if err := t.replay(mirror.Source, iconsHistory); err != nil {
		return "", err
	}
	_, err = mirror.Sync(git.Heads+"main", "")
	return mirror.Source.Dir(), err
}

// historyEnd is fixed, so that the commits have the same SHAs in every sandbox.
var historyEnd = time.Date(2026, time.November, 2, 12, 0, 0, 0, time.UTC)

func (t Team) authorship(message string, age time.Duration) git.Authorship {
	who := git.Signature{Name: t.Author.DisplayName, Email: t.Author.Email, Date: historyEnd.Add(-age)}
	return git.Authorship{Author: who, Committer: who, Message: message}
}

// replay writes the commits of a history, whose form web.txtar describes.
func (t Team) replay(repo *git.Repo, history []byte) error {
	files := txtar.Parse(history).Files
	tips := map[string]string{}
	for len(files) > 0 {
		words, by := strings.Fields(files[0].Name), t.authorship(string(files[0].Data), time.Duration(len(files))*time.Hour)
		var changes []git.Change
		for files = files[1:]; len(files) > 0 && !strings.HasPrefix(files[0].Name, "commit "); files = files[1:] {
			changes = append(changes, git.Change{Path: files[0].Name, Mode: git.ModeFile, Content: string(files[0].Data)})
		}
		sha, err := repo.CommitChanges(tips[words[len(words)-1]], by, changes)
		if err != nil {
			return err
		}
		tips[words[1]] = sha
	}
	var updates []git.Update
	for branch, sha := range tips {
		updates = append(updates, git.Update{Ref: git.Heads + branch, New: sha})
	}
	return repo.UpdateRefs(updates...)
}
