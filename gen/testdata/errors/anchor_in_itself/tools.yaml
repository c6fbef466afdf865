shapes:
  loop: &loop [inner: *loop]
tools: []
