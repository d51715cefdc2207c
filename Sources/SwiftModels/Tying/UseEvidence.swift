import ContractBase
import ContractCore
import GraphQLSyntax
import SwiftSource

/// The types that are named where one operation's document is used, by how much each says.
struct UseEvidence: Sendable {
  /// Named in the statement that sends it.
  private(set) var certain: [Candidate] = []
  /// Named near it, and they agree with it.
  private(set) var nearby: [Candidate] = []
  /// They agree with its one root field, but may as well be what the app makes of the reply.
  private(set) var ofRootField: [Candidate] = []
  /// Named in the statement that sends it, though they have no key of it.
  private(set) var mismatched: [Candidate] = []
  /// Named near it, and they read its one root field under another key.
  private(set) var misnamed: [Candidate] = []
  /// Named in a statement that sends it, though the document's own type declares a model too.
  private(set) var further: [Candidate] = []
  private(set) var outcome = UseTrail.Outcome()

  init() {}

  /// It starts at the document's literal, or else at those of its generated copies and wherever its file is named.
  init(of maker: CandidateMaker, copies: [Site], documents: [Int: [Int]]) {
    let code = maker.decodings.code
    let location = maker.app.operation.definition.location
    let literal = code.site(of: location)
    self.init(
      of: maker, from: literal.map { [$0] } ?? copies + code.strings(namingFile: location.path),
      areCertain: literal != nil, documents: documents)
  }

  init(of maker: CandidateMaker, from starts: [Site], areCertain: Bool, documents: [Int: [Int]]) {
    func gather(seeingDeclaredModels: Bool) -> UseEvidence {
      var evidence = UseEvidence()
      let outcome = UseTrail.follow(
        from: starts, areCertain: areCertain, in: maker.decodings.code, documents: documents,
        seeingDeclaredModels: seeingDeclaredModels
      ) { evidence.weigh($0, by: maker) }
      evidence.outcome = outcome
      return evidence
    }
    self = gather(seeingDeclaredModels: true)
    if outcome.endsAtDeclaredModel { further = gather(seeingDeclaredModels: false).certain }
  }

  private mutating func weigh(_ sighting: UseTrail.Sighting, by maker: CandidateMaker) -> Bool {
    var overlapping: [Candidate] = []
    for mention in sighting.mentions.prefix(64) {
      let candidates = maker.candidates(mention.written)
      let isNamedToDecode = sighting.isCertain && mention.form == .metatype
      let isOfField = candidates.contains { $0.level == .rootField && $0.agreement.isGood }
      for candidate in candidates {
        if candidate.level != .rootField, candidate.agreement.roots > 0 {
          overlapping.append(candidate)
        } else if candidate.level == .rootField, isOfField {
          if isNamedToDecode {
            overlapping.append(candidate)
          } else if isDecoded(candidate, by: maker) {
            ofRootField.append(candidate)
          }
        } else if isNamedToDecode, !isOfField, !sighting.isAfterRequest || readsRootFields(candidate, by: maker),
          isForAnotherRoot(candidate, than: maker.app)
        {
          mismatched.append(candidate)
        } else if isMisnamed(candidate, by: maker) {
          misnamed.append(candidate)
        }
      }
    }
    guard sighting.isCertain else {
      let agreeing = overlapping.filter(\.agreement.isGood)
      nearby += agreeing
      return !agreeing.isEmpty
    }
    certain += overlapping.best(by: \.agreement.score).prefix(1)
    return !overlapping.isEmpty
  }

  /// Such a type is for some reply of this service, and not for whatever else a function decodes after its request.
  private func readsRootFields(_ candidate: Candidate, by maker: CandidateMaker) -> Bool {
    let roots = OperationKind.allCases.compactMap(maker.project.schema.root)
    return candidate.reading.missingRootKeys.allSatisfy { key in roots.contains { $0[Name(key)] != nil } }
  }

  private func isMisnamed(_ candidate: Candidate, by maker: CandidateMaker) -> Bool {
    guard candidate.level != .rootField, let core = candidate.core, let steps = maker.decodings.steps(of: core),
      steps.count == 2, case .key(let read) = steps[1], case .value(let inner) = read.content.first,
      isForAnotherRoot(candidate, than: maker.app)
    else { return false }
    return maker.candidates(inner, at: [.rootField]).contains(where: \.agreement.isLikeness)
      && isDecoded(candidate, by: maker)
  }

  /// False if the app makes such values itself, as from a dictionary.
  private func isDecoded(_ candidate: Candidate, by maker: CandidateMaker) -> Bool {
    let code = maker.decodings.code
    let syntax = code.syntax(at: candidate.written.site)
    guard let name = candidate.core?.name,
      !candidate.reading.types.contains(where: { $0.kind == .enum && $0.name == name })
    else { return false }
    return syntax.positions(of: Name("JSONSerialization")).allSatisfy {
      !syntax.tokens.has("jsonObject", asNameAt: $0 + 2)
    }
      && !syntax.positions(of: name).contains {
        syntax.tokens.has(anyOf: "({", at: $0 + 1) && syntax.tokens.isAttached($0 + 1)
          || syntax.tokens.has("init", asNameAt: $0 + 2)
      }
      && !code.references(to: name, of: nil, in: nil).contains { site, _ in
        // A preview or a placeholder is made of literals.
        let tokens = code.syntax(at: site).tokens
        return tokens.has("(", at: site.position + 1)
          && tokens.inside(site.position + 1).contains {
            tokens.has("as", asNameAt: $0)
              || (tokens.has("[", at: $0) && tokens.isAttached($0) && tokens.string(at: $0 + 1) != nil)
          }
      }
  }

  /// As after a root field is renamed or aliased. A model that has keys from further down may be read from there.
  private func isForAnotherRoot(_ candidate: Candidate, than app: AppOperation) -> Bool {
    let keys = candidate.reading.missingRootKeys
    guard candidate.level != .rootField, !keys.isEmpty,
      !keys.contains(where: ["data", "errors", "error", "message", "query", "variables"].contains),
      candidate.core?.name.description.lowercasedWords.contains("error") == false
    else { return false }
    let roots = app.operation.rootFields
    let inside = app.operation.fragments.fields(in: roots.compactMap(\.selectionSet))
    var sets = inside.compactMap(\.selectionSet)
    var deeper = Set(inside.map(\.key.description))
    for _ in 0..<4 {
      let fields = app.operation.fragments.fields(in: sets)
      deeper.formUnion(fields.map(\.key.description))
      sets = fields.compactMap(\.selectionSet)
    }
    return deeper.isDisjoint(with: keys)
  }
}
