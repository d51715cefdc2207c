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
    /// False if the app may well read the reply in some other way too, so that this model can't vouch for a change.
    var isSoleReader = true
  }

  /// For each operation, in order.
  private(set) var ties: [[Tie]]
  private let makers: [CandidateMaker]

  /// `commented` has the types that comments give each operation, and `copies` the literals that are generated from it.
  init(
    of makers: [CandidateMaker], commented: [[TypeDeclaration]], copies: [[Site]], documents: [Int: [Int]],
    shapes: ShapeIndex
  ) {
    self.makers = makers
    ties = zip(makers, commented).map { maker, types in
      types.compactMap { maker.candidates($0.written).best(by: Self.rank).first }.map {
        Tie(candidate: $0, reason: .comment)
      }
    }
    let evidence = Array(makers.indices).concurrentMap { [ties] index in
      ties[index].isEmpty ? UseEvidence(of: makers[index], copies: copies[index], documents: documents) : UseEvidence()
    }
    tie(by: .use) { [makers] in evidence[$0].certain.withoutAttempts(in: makers[$0].decodings.code) }
    // What is certainly decoded from another document is no sign of this one.
    let claimed = Set(evidence.flatMap(\.certain).map(\.written.site))
    tie(by: .use) { index in
      [evidence[index].nearby.filter { !claimed.contains($0.written.site) }.clearBest].compactMap { $0 }
    }
    tieByShape(shapes, outcomes: evidence.map(\.outcome))
    // A type that only looks like the reply doesn't excuse the one that is named to decode it.
    for index in ties.indices where ties[index].allSatisfy({ $0.reason == .shape }) {
      let named = evidence[index].mismatched.filter { !claimed.contains($0.written.site) }
      ties[index] += named.prefix(1).map { Tie(candidate: $0, reason: .use, isSoleReader: false) }
    }
    let tied = Set(ties.joined().map(\.candidate.core))
    tie(by: .use, isSoleReader: false) { Array(evidence[$0].misnamed.filter { !tied.contains($0.core) }.prefix(1)) }
    tie(by: .use, isSoleReader: false) {
      [evidence[$0].ofRootField.filter { !claimed.contains($0.written.site) }.clearBest].compactMap { $0 }
    }
    for index in ties.indices {
      add(evidence[index].further.withoutAttempts(in: makers[index].decodings.code), to: index, by: .use)
    }
    for index in ties.indices where evidence[index].outcome.hasUnknownReader && !ties[index].isEmpty {
      ties[index][0].isSoleReader = false
    }
  }

  /// A comment is obeyed even where no key agrees. The type is then taken for `data`, unless it is an envelope.
  private static func rank(of candidate: Candidate) -> Rank {
    let agreement = candidate.agreement
    let isOfData = !candidate.reading.missingRootKeys.isEmpty && !candidate.reading.missingRootKeys.contains("data")
    return [agreement.isGood.score, Int(agreement.score * 1000), isOfData.score]
  }

  private mutating func tie(by reason: Reason, isSoleReader: Bool = true, _ candidates: (Int) -> [Candidate]) {
    for index in ties.indices where ties[index].isEmpty {
      add(candidates(index), to: index, by: reason, isSoleReader: isSoleReader)
    }
  }

  /// Each type is tied to an operation once.
  private mutating func add(_ candidates: [Candidate], to index: Int, by reason: Reason, isSoleReader: Bool = true) {
    var cores = Set(ties[index].map(\.candidate.core))
    ties[index] += candidates.filter { cores.insert($0.core).inserted }.map {
      Tie(candidate: $0, reason: reason, isSoleReader: isSoleReader)
    }
  }

  private mutating func tieByShape(_ shapes: ShapeIndex, outcomes: [UseTrail.Outcome]) {
    let known = ties.joined().map(\.candidate)
    let inner = known.reduce(into: Set<TypeDeclaration>()) { $0.formUnion($1.reading.innerTypes) }
    let likenesses = Array(makers.indices).concurrentMap { [ties, makers] index -> [Candidate] in
      guard ties[index].isEmpty ? !outcomes[index].isReadByHand : outcomes[index].hasUnknownReader else { return [] }
      return shapes.types(for: makers[index].app).prefix(512).flatMap { makers[index].candidates($0, at: [.data]) }
        .filter { $0.agreement.isLikeness && $0.core.map(inner.contains) == false }
    }
    // A model that lacks a key here is more likely another operation's, if there is one that it agrees with better.
    var bestScores: [TypeDeclaration?: Double] = [:]
    for candidate in known { bestScores[candidate.core] = .infinity }
    for candidate in likenesses.joined() {
      bestScores[candidate.core] = max(bestScores[candidate.core] ?? 0, candidate.agreement.score)
    }
    for index in ties.indices {
      // A further model of an operation that has one must be no other's, and hold the right kinds of value.
      let isFirst = ties[index].isEmpty
      let possible = likenesses[index].filter {
        let isBest = $0.agreement.score == bestScores[$0.core]
        return isFirst
          ? isBest || $0.agreement.missingRequired == 0
          : isBest && $0.reading.faults.allSatisfy { [.modelNotOptional, .modelClosedEnum].contains($0.finding.code) }
      }
      if let best = possible.clearBest { ties[index].append(Tie(candidate: best, reason: .shape)) }
    }
  }
}

extension [Candidate] {
  /// A model that is decoded under `try?` may be expected to fail, if there is another to fall back on.
  fileprivate func withoutAttempts(in code: AppCode) -> [Candidate] {
    func isAttempt(_ candidate: Candidate) -> Bool {
      let site = candidate.written.site
      let syntax = code.syntax(at: site)
      return syntax.statement(at: site.position)?.range.prefix { $0 < site.position }.contains {
        syntax.tokens.has("try", asNameAt: $0) && syntax.tokens.has("?", at: $0 + 1)
      } == true
    }
    return filter { candidate in
      let site = candidate.written.site
      let rest = code.syntax(at: site).tokens.inside(Swift.max(code.syntax(at: site).block(around: site.position), 0))
      return !isAttempt(candidate)
        || !contains {
          $0.written.site.file == site.file && $0.written.site.position > site.position
            && rest.contains($0.written.site.position)
        }
    }
  }
}
