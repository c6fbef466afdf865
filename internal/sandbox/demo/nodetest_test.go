package demo

import (
	"strings"
	"testing"
)

func TestTestsAreJudgedByWhatTheCodeDoes(t *testing.T) {
	const test = `import assert from "node:assert/strict";
import { test } from "node:test";
import { half } from "../src/half.js";

test("halves", () => {
  assert.deepEqual([half(8)], [4]);
});
`
	for source, want := range map[string]testResult{
		"export const half = (n) => n / 2;":                                       {},
		"\uFEFFfunction h(n) {\r\n  return n >> 1;\r\n}\r\nexport { h as half };": {},
		"export const half = (n) => n * 2; // n / 2":                              {failure: "expected [4], got [16]", line: 6},
		"export const half = (n) => m / 2;":                                       {failure: "m is not defined", line: 6},
		"export const half = (n) => half(n);":                                     {failure: "half"},
		"\nexport const half = ;":                                                 {failure: "src/half.js:2: Unexpected", line: 3},
		`throw Object.create(null);`:                                              {failure: "cannot be shown"},
		`import "node:fs";`:                                                       {failure: "cannot find the module node:fs", line: 3},
		`import "./half.js";`:                                                     {failure: "imports itself", line: 3},
	} {
		got := runTests(map[string]string{"test/half.test.js": test, "src/half.js": source})
		if len(got) != 1 || !strings.Contains(got[0].failure, want.failure) || (got[0].failure == "") != (want.failure == "") || got[0].line != want.line {
			t.Errorf("%q: got %+v, want %+v", source, got, want)
		}
	}
}
