// Package canned stands in for Origin at next to no cost: it builds each reply
// once, from the API's spec, and then serves the same bytes.
package canned

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	origin "origin-mcp/spec"
)

// A Spec is as much of Origin's OpenAPI document as replies need.
type Spec struct {
	operations []*Operation
	schemas    map[string]*schema
}

// An Operation is one route of the API.
type Operation struct {
	Name   string
	method string
	path   *regexp.Regexp
	// reply is nil if the operation answers with no content.
	reply *schema
}

// attachment is the one route outside the API: an image that someone uploaded.
var attachment = &Operation{Name: "Attachment", method: http.MethodGet, path: regexp.MustCompile(`^/user-attachments/`)}

// TokenCheck is the operation by which the product tries a new token.
const TokenCheck = "GetRateLimit"

var (
	freeOperations  = []string{TokenCheck, attachment.Name}
	heavyOperations = []string{"CreateRepo", "CreateCommitFromFiles", "MergePullRequest", "GetPullRequestMergeability", "PreparePullRequestMergeRef"}
	costlyReads     = []string{"GetCommit", "ListCommitFiles", "ListComparisonFiles", "ListPullRequestFiles"}
)

// Points returns what Origin charges against a caller's rate limit.
func (o *Operation) Points() int {
	switch {
	case slices.Contains(freeOperations, o.Name):
		return 0
	case slices.Contains(heavyOperations, o.Name):
		return 10
	case slices.Contains(costlyReads, o.Name), o.method != http.MethodGet && o.Name != "BatchGetContents":
		return 5
	}
	return 1
}

type schema struct {
	Ref        string    `yaml:"$ref"`
	AllOf      []*schema `yaml:"allOf"`
	Type       string
	Format     string
	Enum       []string
	Items      *schema
	Properties properties
}

// properties keep the spec's order, which is the order on the wire.
type properties []property

type property struct {
	name   string
	schema *schema
}

func (p *properties) UnmarshalYAML(node *yaml.Node) error {
	for pair := range slices.Chunk(node.Content, 2) {
		member := property{name: pair[0].Value}
		if err := pair[1].Decode(&member.schema); err != nil {
			return err
		}
		*p = append(*p, member)
	}
	return nil
}

// LoadSpec reads the OpenAPI document in dir, with the members that its overlay adds.
func LoadSpec(dir string) (*Spec, error) {
	file := filepath.Join(dir, origin.Document)
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string `yaml:"operationId"`
			Responses   map[string]struct {
				Content map[string]struct{ Schema *schema }
			}
		}
		Components struct{ Schemas map[string]*schema }
	}
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if err := addCorrections(dir, document.Components.Schemas); err != nil {
		return nil, err
	}
	spec := &Spec{operations: []*Operation{attachment}, schemas: document.Components.Schemas}
	for template, methods := range document.Paths {
		for method, operation := range methods {
			spec.operations = append(spec.operations, &Operation{
				Name:   strings.TrimPrefix(operation.OperationID, "OriginService_"),
				method: strings.ToUpper(method),
				path:   pathPattern(template),
				reply:  operation.Responses["200"].Content["application/json"].Schema,
			})
		}
	}
	return spec, nil
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

func pathPattern(template string) *regexp.Regexp {
	// Only a git ref may hold slashes.
	template = strings.ReplaceAll(template, "{ref}", ".+")
	return regexp.MustCompile("^" + placeholder.ReplaceAllString(template, "[^/:]+") + "$")
}

// route returns the operation that a request is for, or nil.
func (s *Spec) route(method, urlPath string) *Operation {
	for _, operation := range s.operations {
		if operation.method == method && operation.path.MatchString(urlPath) {
			return operation
		}
	}
	return nil
}

// resolve follows references, and returns the name of the last.
func (s *Spec) resolve(of *schema) (resolved *schema, name string) {
	for {
		switch {
		case len(of.AllOf) > 0:
			of = of.AllOf[0]
		case of.Ref != "":
			name = path.Base(of.Ref)
			of = s.schemas[name]
		default:
			return of, name
		}
	}
}

// addCorrections adds to the published schemas, since the corrected document has
// lost the order of members.
func addCorrections(dir string, published map[string]*schema) error {
	document, err := origin.Load(dir)
	if err != nil {
		return err
	}
	text, err := json.Marshal(document.Components.Schemas)
	if err != nil {
		return err
	}
	var corrected map[string]*schema
	if err := yaml.Unmarshal(text, &corrected); err != nil {
		return err
	}
	for name, s := range corrected {
		if published[name] == nil {
			published[name] = s
		}
		for _, added := range s.Properties {
			if !slices.ContainsFunc(published[name].Properties, func(p property) bool { return p.name == added.name }) {
				published[name].Properties = append(published[name].Properties, added)
			}
		}
	}
	return nil
}
