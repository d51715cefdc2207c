import ContractBase
import ContractCore
import ContractThreads
import GraphQLSyntax

/// Which models read each operation's reply: by a comment, else by use, else by shape.
struct ModelTies {
  /// The raw values are what the JSON report says.
  enum Reason: String, Sendable {
    case comment, use, shape, generated
  }

  struct Tie: Sendable {
    let candidate: Candidate
    let reason: Reason
  }

  /// For each operation, in order.
  private(set) var ties: [[Tie]]
  private let makers: [CandidateMaker]

  /// `commented` has the types that comments give each operation.
  init(of makers: [CandidateMaker], commented: [[TypeDeclaration]], documents: [Int: [Int]], shapes: ShapeIndex) {
    self.makers = makers
    ties = zip(makers, commented).map { maker, types in
      types.compactMap { maker.candidates($0.written).best(by: Self.rank).first }.map {
        Tie(candidate: $0, reason: .comment)
      }
    }
    let evidence = Array(makers.indices).concurrentMap { [ties] index in
      let maker = makers[index]
      guard ties[index].isEmpty, let start = maker.decodings.code.site(of: maker.app.operation.definition.location)
      else { return UseEvidence() }
      return UseEvidence(of: maker, from: start, documents: documents)
    }
    tie(by: .use) { evidence[$0].certain }
    // What is certainly decoded from another document is no sign of this one.
    let claimed = Set(evidence.flatMap(\.certain).map(\.written.site))
    tie(by: .use) { index in
      [evidence[index].nearby.filter { !claimed.contains($0.written.site) }.clearBest].compactMap { $0 }
    }
    tieByShape(shapes)
    tie(by: .use) {
      [evidence[$0].ofRootField.filter { !claimed.contains($0.written.site) }.clearBest].compactMap { $0 }
    }
    tie(by: .use) { Array(evidence[$0].mismatched.filter { !claimed.contains($0.written.site) }.prefix(1)) }
  }

  /// A comment is obeyed even where no key agrees. The type is then taken for `data`, unless it is an envelope.
  private static func rank(of candidate: Candidate) -> Rank {
    let agreement = candidate.agreement
    let isOfData = !candidate.reading.missingRootKeys.isEmpty && !candidate.reading.missingRootKeys.contains("data")
    return [agreement.isGood.score, Int(agreement.score * 1000), isOfData.score]
  }

  private mutating func tie(by reason: Reason, _ candidates: (Int) -> [Candidate]) {
    for index in ties.indices where ties[index].isEmpty {
      var cores: Set<TypeDeclaration?> = []
      ties[index] = candidates(index).filter { cores.insert($0.core).inserted }.map {
        Tie(candidate: $0, reason: reason)
      }
    }
  }

  private mutating func tieByShape(_ shapes: ShapeIndex) {
    let known = ties.joined().map(\.candidate)
    let inner = known.reduce(into: Set<TypeDeclaration>()) { $0.formUnion($1.reading.innerTypes) }
    let likenesses = Array(makers.indices).concurrentMap { [ties, makers] index -> [Candidate] in
      guard ties[index].isEmpty else { return [] }
      return shapes.types(for: makers[index].app).prefix(512).flatMap { makers[index].candidates($0, at: [.data]) }
        .filter { $0.agreement.isLikeness && $0.core.map(inner.contains) == false }
    }
    // A model that lacks a key here is more likely another operation's, if there is one that it agrees with better.
    var bestScores: [TypeDeclaration?: Double] = [:]
    for candidate in known { bestScores[candidate.core] = .infinity }
    for candidate in likenesses.joined() {
      bestScores[candidate.core] = max(bestScores[candidate.core] ?? 0, candidate.agreement.score)
    }
    tie(by: .shape) { index in
      let possible = likenesses[index].filter {
        $0.agreement.missingRequired == 0 || $0.agreement.score == bestScores[$0.core]
      }
      return [possible.clearBest].compactMap { $0 }
    }
  }
}
