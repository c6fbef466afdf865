// Calls every tool, successfully, on the sandbox's demo data. Each caller is a
// function from a tool's name and arguments to its result.

const web = { owner: "acme", name: "web" };
// The demo's pull request with a failing check, and the ready one at the foot of its stack.
const failing = { ...web, number: 1 };
const ready = { ...web, number: 2 };

export async function tour(callers) {
  for (const part of [browse, readPulls, changeCode, checks, administer, asApp]) {
    await part(callers);
  }
}

async function browse({ user, installationUser }) {
  await user("list_namespaces");
  await user("list_repositories", { owner: "acme" });
  await installationUser("get_repository", web);
  await user("get_file_contents", { ...web, path: "README.md" });
  await user("read_files", { ...web, paths: ["README.md", "missing"] });
  await user("grep_contents", { ...web, query: "cart" });
  for (const tool of ["get_git_tree", "list_branches", "list_tags", "list_commits", "list_labels"]) {
    await user(tool, web);
  }
  for (const view of ["metadata", "files", "patch"]) {
    await user("commit_read", { ...web, sha: "main", view });
  }
  for (const view of ["summary", "files"]) {
    await user("compare_commits", { ...web, base: "main", head: "feature/discounts", view });
  }
  await user("sync_mirror", { owner: "acme", name: "icons", ref: "refs/heads/main" });
  await user("get_rate_limit");
}

async function readPulls({ user }) {
  await user("list_pull_requests", web);
  await user("search_pull_requests", { ...web, query: "is:open" });
  for (const view of ["files", "commits", "reviews", "stack", "overview"]) {
    await user("pull_request_read", { ...failing, view });
    await user("pull_request_read", { ...ready, view });
  }
  const { comments } = await user("pull_request_read", { ...failing, view: "comments" });
  await user("pull_request_read", { ...failing, view: "threads", threadIds: [comments[0].threadId] });
  const { body } = await user("pull_request_read", { ...failing, view: "summary" });
  await user("get_pull_request_attachment", { ...failing, url: body.match(/\((http.*)\)/)[1] });
  await user("get_pull_request_requirements", failing);
}

async function changeCode(callers) {
  const { user } = callers;
  const branch = { ...web, branch: "tour" };
  const { sha } = await user("create_branch", branch);
  await user("commit_files", {
    ...branch,
    expectedHeadSha: sha,
    message: "Add a note",
    files: [{ path: "NOTE.md", content: "A note.\n" }],
    author: { name: "Author", email: "author@acme.example" },
  });
  const { number } = await user("create_pull_request", { ...web, title: "Add a note", head: "tour", base: "search/results" });
  const pull = { ...web, number };
  await user("update_pull_request_base", { ...pull, base: "main" });
  await user("update_pull_request", { ...pull, body: "Only a note." });
  await user("enable_pull_request_auto_merge", pull);
  await user("disable_pull_request_auto_merge", pull);
  for (const part of [discuss, review, label]) {
    await part(callers, pull);
  }
  await user("delete_branch", branch);

  const { headSha } = await user("get_pull_request_requirements", ready);
  await user("merge_pull_request", { ...ready, expectedHeadSha: headSha });
}

async function discuss({ user, reviewer }, pull) {
  const anchor = { kind: "line", path: "NOTE.md", side: "right", startLine: 1 };
  const { threadId } = await reviewer("create_pull_request_inline_comment", { ...pull, body: "Why?", anchor });
  await user("reply_pull_request_review_thread", { ...pull, threadId, body: "To remember." });
  await user("update_pull_request_review_thread", { ...web, threadId, resolved: true });

  const { id } = await user("create_pull_request_comment", { ...pull, body: "Ready." });
  const comment = { ...web, commentId: id };
  await user("update_pull_request_comment", { ...comment, body: "Ready now." });
  await reviewer("add_comment_reaction", { ...comment, emoji: "👍" });
  await reviewer("remove_comment_reaction", { ...comment, emoji: "👍" });
  await user("delete_pull_request_comment", comment);
}

async function review({ user, reviewer }, pull) {
  const asked = { ...pull, users: ["reviewer@acme.example"] };
  await user("request_pull_request_reviewers", asked);
  await user("remove_pull_request_reviewers", asked);
  const { id } = await reviewer("create_pull_request_review", { ...pull, event: "REQUEST_CHANGES", body: "Too short." });
  await reviewer("update_pull_request_review", { ...pull, reviewId: id, body: "Much too short." });
  await user("dismiss_pull_request_review", { ...pull, reviewId: id, message: "It is only a note." });
}

async function label({ user }, pull) {
  await user("create_label", { ...web, label: "docs" });
  await user("update_label", { ...web, label: "docs", color: "0075ca" });
  await user("update_pull_request_labels", { ...pull, labels: ["bug"] });
  await user("add_pull_request_labels", { ...pull, labels: ["docs"] });
  await user("remove_pull_request_label", { ...pull, label: "bug" });
  await user("delete_label", { ...web, label: "docs" });
}

async function checks({ user, installation }) {
  const run = { ...web, checkRunId: (await user("checks_read", failing)).failing[0].id };
  await user("list_check_run_annotations", run);
  await user("rerun_checks", run);
  const identity = { key: "tour", name: "Tour", externalId: "1" };
  await installation("post_check_run", {
    ...web,
    headSha: (await user("commit_read", { ...web, sha: "main" })).sha,
    checkSuite: identity,
    checkRun: { ...identity, status: "completed", conclusion: "success", externalUpdatedAt: new Date().toISOString() },
  });
}

async function administer({ user }) {
  await user("create_repository", { owner: "acme", name: "tour" });
  await user("update_repository", { ...web, deleteBranchOnMerge: true });

  const { id } = await user("create_ruleset", {
    ...web,
    rulesetName: "Keep releases",
    kind: "push_branch",
    enforcement: "active",
    includedRefNames: ["refs/heads/release/*"],
    rules: [{ ruleType: "deletion" }],
  });
  const ruleset = { ...web, rulesetId: id };
  await user("list_rulesets", web);
  await user("get_ruleset", ruleset);
  await user("update_ruleset", { ...ruleset, enforcement: "disabled" });
  await user("delete_ruleset", ruleset);

  const { grants } = await user("get_repository_access", web);
  const userId = grants.find((grant) => grant.kind === "user" && grant.repoPolicy).id;
  await user("get_collaborator_permission", { ...web, userId });
  await user("grant_repository_access", { ...web, user: userId, permission: "read" });
  await user("revoke_repository_access", { ...web, user: userId });
}

async function asApp({ app, installation }) {
  await app("get_app");
  await app("list_app_installations");
  await installation("list_installation_repositories");
}
