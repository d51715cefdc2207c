import ContractBase
import ContractCore
import SwiftSource

/// A type that may be an operation's model, with what comes of taking it for that.
struct Candidate: Sendable {
  let written: WrittenType
  let level: ModelChecker.Level
  let reading: ModelReading

  var agreement: ModelReading.Agreement { reading.agreement }

  /// The type that has the root keys, or the root field's keys. An envelope of it is the same model.
  var core: TypeDeclaration? { reading.types.last { !reading.innerTypes.contains($0) } ?? reading.types.first }
}

/// Holds types against one operation.
struct CandidateMaker {
  let app: AppOperation
  let project: Project
  let decodings: Decodings

  /// One for each level of the reply at which the type has keys.
  func candidates(_ written: WrittenType, at levels: [ModelChecker.Level] = ModelChecker.Level.allCases) -> [Candidate]
  {
    let style = keyStyle(at: written.site)
    return levels.compactMap { level in
      ModelChecker.reading(of: app, by: written, at: level, in: project, decodings: decodings, keyStyle: style).map {
        Candidate(written: written, level: level, reading: $0)
      }
    }.filter { !$0.reading.types.isEmpty && ($0.level != .rootField || $0.agreement.shared > 0) }
  }

  /// A function that sets the strategy and names the type decodes it that way.
  private func keyStyle(at site: Site) -> DecodingHabits.KeyStyle {
    guard decodings.habits.keyStyle == .either else { return decodings.habits.keyStyle }
    let syntax = decodings.code.syntax(at: site)
    let block = syntax.block(around: site.position)
    guard block != FileSyntax.top, syntax.owner(of: block) == nil else { return .either }
    let inside = syntax.tokens.inside(block)
    func count(_ word: String) -> Int { syntax.positions(of: Name(word)).count(where: inside.contains) }
    return count("convertFromSnakeCase") == 1 && count("JSONDecoder") == 1 && count("decode") == 1
      ? .fromSnakeCase : .either
  }
}

extension [Candidate] {
  /// The one that agrees best, unless another model comes close.
  var clearBest: Candidate? {
    guard let best = self.max(by: { $0.agreement.score < $1.agreement.score }) else { return nil }
    return contains { $0.core !== best.core && $0.agreement.score > best.agreement.score - 0.05 } ? nil : best
  }
}
