import ContractBase

/// Finds cycles in a graph, in linear time and with no recursion. `edges[n]` leads from node `n`.
///
/// `body` gets a cycle's nodes, and the place of the edge that closes it.
func forEachCycle(in edges: [[(target: Int, location: Location)]], _ body: (ArraySlice<Int>, Location) -> Void) {
  var depths = [Int?](repeating: nil, count: edges.count)
  var followed = [Int](repeating: 0, count: edges.count)
  for start in edges.indices where followed[start] < edges[start].count {
    var path = [start]
    depths[start] = 0
    while let node = path.last {
      guard followed[node] < edges[node].count else {
        depths[path.removeLast()] = nil
        continue
      }
      let edge = edges[node][followed[node]]
      followed[node] += 1
      if let depth = depths[edge.target] {
        body(path[depth...], edge.location)
      } else {
        depths[edge.target] = path.count
        path.append(edge.target)
      }
    }
  }
}
