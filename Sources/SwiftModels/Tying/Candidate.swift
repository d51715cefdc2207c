import ContractBase
import ContractCore
import SwiftSource

/// A type that may be an operation's model, with what comes of taking it for that.
struct Candidate: Sendable {
  let written: WrittenType
  let level: ModelChecker.Level
  let setup: DecoderSetup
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
    guard decodings.code.mayDeclare(partOf: written.type) else { return [] }
    let setup = DecoderSetup(for: app, in: project, at: written.site, in: decodings)
    return levels.compactMap { level in
      ModelChecker.reading(
        of: app.operation, by: written, at: level, in: project, types: .code(decodings), setup: setup
      ).map {
        Candidate(written: written, level: level, setup: setup, reading: $0)
      }
    }.filter { !$0.reading.types.isEmpty && ($0.level != .rootField || $0.agreement.shared > 0) }
  }
}

extension [Candidate] {
  /// The one that agrees best, unless another model comes close.
  var clearBest: Candidate? {
    guard let best = self.max(by: { $0.agreement.score < $1.agreement.score }) else { return nil }
    return contains { $0.core !== best.core && $0.agreement.score > best.agreement.score - 0.05 } ? nil : best
  }
}
