package rest

// operation is how the sandbox serves one operation of the spec.
type operation struct {
	handle    handler
	cost      int  // in points, if not the usual for a read or a write
	onlyReads bool // though it is no GET
}

const free = -1

func (op operation) points(writes bool) int {
	switch {
	case op.cost != 0:
		return max(op.cost, 0)
	case writes:
		return 5
	}
	return 1
}

var operations = map[string]operation{
	"GetRateLimit":                    {handle: getRateLimit, cost: free},
	"GetAuthenticatedApp":             {handle: getApp},
	"ListAppInstallations":            {handle: listInstallations},
	"GetAppInstallation":              {handle: getInstallation},
	"ListAppInstallationRepositories": {handle: listInstallationRepos},
	"CreateInstallationAccessToken":   {handle: withBody(mintInstallationToken), onlyReads: true},
	"CreateInstallationUserToken":     {handle: withBody(mintUserToken), onlyReads: true},

	"ListNamespaces": {handle: listNamespaces},
	"ListRepos":      {handle: listRepos},
	"CreateRepo":     {handle: withBody(createRepo), cost: 10},
	"GetRepo":        {handle: getRepo},
	"UpdateRepo":     {handle: withBody(updateRepo)},
	"SyncMirror":     {handle: withBody(syncMirror)},

	"ListNamespaceGrants":                 {handle: listNamespaceGrants},
	"UpsertNamespaceGrant":                {handle: withBody(upsertGrant)},
	"DeleteNamespaceGrant":                {handle: withBody(deleteGrant)},
	"ListRepositoryGrants":                {handle: listRepoGrants},
	"UpsertRepositoryGrant":               {handle: withBody(upsertGrant)},
	"DeleteRepositoryGrant":               {handle: withBody(deleteGrant)},
	"GetRepositoryCollaboratorPermission": {handle: getCollaborator},

	"ListRulesets":  {handle: listRulesets},
	"GetRuleset":    {handle: getRuleset},
	"CreateRuleset": {handle: withBody(createRuleset)},
	"UpdateRuleset": {handle: withBody(updateRuleset)},
	"DeleteRuleset": {handle: deleteRuleset},

	"GetContents":      {handle: getContents},
	"BatchGetContents": {handle: withBody(batchGetContents), onlyReads: true},
	"GetBlob":          {handle: getBlob},
	"GetTree":          {handle: getTree},
	"GrepContents":     {handle: withBody(grepContents), cost: 5, onlyReads: true},

	"ListBranches":          {handle: listBranches},
	"GetGitRef":             {handle: getRef},
	"ListMatchingGitRefs":   {handle: listMatchingRefs},
	"ListMatchingGitRefs_2": {handle: listMatchingRefs},
	"CreateGitRef":          {handle: withBody(createRef)},
	"DeleteGitRef":          {handle: deleteRef},
	"GetTag":                {handle: getTag},

	"ListCommits":           {handle: listCommits},
	"GetCommit":             {handle: getCommit, cost: 5},
	"GetGitCommit":          {handle: getGitCommit},
	"ListCommitFiles":       {handle: listCommitFiles, cost: 5},
	"CompareCommits":        {handle: compareCommits},
	"ListComparisonFiles":   {handle: listComparisonFiles, cost: 5},
	"CreateCommitFromFiles": {handle: withBody(createCommit), cost: 10},

	"ListPullRequests":            {handle: listPulls},
	"SearchPullRequests":          {handle: searchPulls},
	"GetPullRequest":              {handle: getPull},
	"CreatePullRequest":           {handle: withBody(createPull)},
	"UpdatePullRequest":           {handle: withBody(updatePull)},
	"ListPullRequestFiles":        {handle: listPullFiles, cost: 5},
	"ListPullRequestCommits":      {handle: listPullCommits},
	"GetPullRequestMergeability":  {handle: getMergeability, cost: 10},
	"MergePullRequest":            {handle: withBody(mergePull), cost: 10},
	"EnablePullRequestAutoMerge":  {handle: withBody(enableAutoMerge)},
	"DisablePullRequestAutoMerge": {handle: disableAutoMerge},

	"ListLabels":                 {handle: listLabels},
	"GetLabel":                   {handle: getLabel},
	"CreateLabel":                {handle: withBody(createLabel)},
	"UpdateLabel":                {handle: withBody(updateLabel)},
	"DeleteLabel":                {handle: deleteLabel},
	"ListPullRequestLabels":      {handle: listPullLabels},
	"SetPullRequestLabels":       {handle: withBody(setPullLabels)},
	"AddPullRequestLabels":       {handle: withBody(addPullLabels)},
	"RemovePullRequestLabel":     {handle: removePullLabel},
	"RemoveAllPullRequestLabels": {handle: clearPullLabels},

	"ListPullRequestReviews":              {handle: listReviews},
	"CreatePullRequestReview":             {handle: withBody(createReview)},
	"UpdatePullRequestReview":             {handle: withBody(updateReview)},
	"DismissPullRequestReview":            {handle: withBody(dismissReview)},
	"ListPullRequestRequestedReviewers":   {handle: listReviewers},
	"RequestPullRequestReviewers":         {handle: withBody(requestReviewers)},
	"RemovePullRequestRequestedReviewers": {handle: withBody(removeReviewers)},

	"ListPullRequestComments":          {handle: listComments},
	"CreatePullRequestComment":         {handle: withBody(createComment)},
	"GetPullRequestComment":            {handle: onComment(getComment)},
	"UpdatePullRequestComment":         {handle: onComment(updateComment)},
	"DeletePullRequestComment":         {handle: onComment(deleteComment)},
	"AddPullRequestCommentReaction":    {handle: onComment(addReaction)},
	"RemovePullRequestCommentReaction": {handle: onComment(removeReaction)},
	"UpdatePullRequestThread":          {handle: withBody(updateThread)},

	"PostCheckRun":              {handle: withBody(postCheckRun)},
	"GetCheckRun":               {handle: getCheckRun},
	"RerequestCheckRun":         {handle: rerequestCheckRun},
	"GetCheckSuite":             {handle: getCheckSuite},
	"ListCheckRunsForSuite":     {handle: listSuiteRuns},
	"ListCheckRunsForCommit":    {handle: listCommitRuns},
	"ListCheckSuitesForCommit":  {handle: listCommitSuites},
	"ListCheckRunAnnotations":   {handle: listAnnotations},
	"CreateCheckRunAnnotations": {handle: withBody(createAnnotations)},
}
