- {op: parent, quadkey: 0123}
- op: children
  quadkey: 3
