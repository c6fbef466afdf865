// The parts of node:test and node:assert that the demo's CI offers.
(function (report) {
  const show = (value) => JSON.stringify(value) ?? String(value);
  const isObject = (value) => typeof value === "object" && value !== null;
  const entries = (value) => (value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value));
  const same = (a, b) =>
    isObject(a) && isObject(b)
      ? a.constructor === b.constructor &&
        entries(a).length === entries(b).length &&
        entries(a).every(([key, value]) => entries(b).some(([k, v]) => same(key, k) && same(value, v)))
      : Object.is(a, b);

  function assert(holds, message = "expected a true value") {
    if (!holds) throw new Error(message);
  }
  const expect = (agree) => (got, want, message) => assert(agree(got, want), message ?? `expected ${show(want)}, got ${show(got)}`);
  assert.ok = assert;
  assert.equal = assert.strictEqual = expect(Object.is);
  assert.deepEqual = assert.deepStrictEqual = expect(same);
  assert.notEqual = (got, unwanted, message) => assert(!Object.is(got, unwanted), message ?? `expected anything but ${show(got)}`);
  assert.throws = (run) => {
    try {
      run();
    } catch {
      return;
    }
    assert(false, "expected an exception");
  };

  function test(name, run) {
    report(name, run);
  }
  test.test = test.it = test;
  test.describe = (_, declare) => declare();

  return { "node:test": test, "node:assert": assert, "node:assert/strict": assert };
});
