/// Scores that are compared in turn: a later one only breaks a tie of those before it.
package struct Rank: Comparable, ExpressibleByArrayLiteral, Sendable {
  private let scores: [Int]

  package init(arrayLiteral scores: Int...) { self.scores = scores }

  package static func < (left: Rank, right: Rank) -> Bool { left.scores.lexicographicallyPrecedes(right.scores) }
}

extension Bool {
  package var score: Int { self ? 1 : 0 }
}

extension Collection {
  /// The elements that tie for the highest score, in order.
  @inlinable package func best<Score: Comparable>(by score: (Element) throws -> Score) rethrows -> [Element] {
    guard count > 1 else { return Array(self) }
    let scores = try map(score)
    let highest = scores.max()
    return zip(self, scores).filter { $1 == highest }.map(\.0)
  }
}
