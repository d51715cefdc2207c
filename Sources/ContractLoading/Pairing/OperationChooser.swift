import ContractBase
import ContractCore
import ContractFiles
import GraphQLTypes

/// Chooses the operation that a reply answers: by a comment, else by the reply's name, else by its keys.
struct OperationChooser {
  let reply: FoundReply
  let project: Project
  let index: PairingIndex.ByRole

  /// How many more operations are tried before a reply is said to fit none.
  private static var searchLimit: Int { 256 }

  /// The app's operations that the reply's file, function or constant is named after.
  var namesakes: [AppOperation] {
    // The last hint is the name of what holds this reply and others.
    reply.hints.dropLast().flatMap(index.app.namesakes).filter { reply.form == .fixture || $0.hasDistinctiveName }
  }

  /// The scores that tie for the best. If no operation is a candidate, there is one, which is the schema's.
  func bestScores(for body: ValueDocument) -> [PairingScore] {
    if let use = reply.namedOperation {
      return bestScores(for: body, among: project.catalog.named(use.name).flatMap(project.catalog.family))
    }
    let keys = PairingIndex.Keys(of: body.root)
    let names = NameLikeness(reply.hints)
    let candidates = shortlist(for: body, keys: keys, names: names)
    let hasKeys = body.root[.data]?.keyCount ?? 0 > 0
    let intended = namesakes.filter { app in
      candidates.contains { $0 === app } || (hasKeys && (candidates.isEmpty || app.hasDistinctiveName))
    }
    guard intended.isEmpty, !candidates.isEmpty else {
      return bestScores(for: body, among: intended.best { names.score($0.operation.title) })
    }
    let scores = candidates.map { PairingScore(of: body, by: $0, in: project) }
    if scores.contains(where: \.fits) { return scores.best(by: \.rank) }
    return firstFit(for: body, keys: keys, outside: candidates).map { [$0] } ?? nearest(among: scores, names: names)
  }

  /// The likest in name, then the one with the fewest errors, then the one whose file is nearest.
  func breakTie(among scores: [PairingScore]) -> PairingScore {
    let names = NameLikeness(reply.hints)
    return scores.best { score -> Rank in
      let path = score.operation?.operation.definition.location.source.path ?? ""
      return [names.score(score.title), -score.errors, FilePath.nearness(of: path, to: reply.location.source.path)]
    }[0]
  }

  private func bestScores(for body: ValueDocument, among operations: [AppOperation]) -> [PairingScore] {
    guard !operations.isEmpty else { return [PairingScore(of: body, by: nil, in: project)] }
    return operations.map { PairingScore(of: body, by: $0, in: project) }.best(by: \.rank)
  }

  /// A test's own query is what its replies answer. Elsewhere it mustn't stand in for the app's.
  private func shortlist(for body: ValueDocument, keys: PairingIndex.Keys, names: NameLikeness) -> [AppOperation] {
    let ofOwnFile = index.testsByFile[reply.location.source.path]?.shortlist(for: keys, names: names) ?? []
    var found = index.app.shortlist(for: keys, names: names) + ofOwnFile
    if found.isEmpty { found = index.tests.shortlist(for: keys, names: names) }
    if found.isEmpty, ReplyOutline(root: body.root).hasHoleForRootKey {
      found = Array(project.catalog.operations.prefix(Self.searchLimit))
    }
    return found
  }

  private func firstFit(for body: ValueDocument, keys: PairingIndex.Keys, outside tried: [AppOperation])
    -> PairingScore?
  {
    let untried = index.app.covering(keys).prefix(Self.searchLimit).lazy.filter { app in !tried.contains { $0 === app }
    }
    return untried.map { PairingScore(of: body, by: $0, in: project) }.first(where: \.fits)
  }

  /// A stale reply has a few spare keys, which another operation may happen to select. Its name then says more.
  private func nearest(among scores: [PairingScore], names: NameLikeness) -> [PairingScore] {
    let best = scores.best(by: \.rank)
    let almostAsGood = scores.filter { $0.explained * 10 >= best[0].explained * 9 && $0.errors <= best[0].errors }
    let named = almostAsGood.best { names.score($0.title) }
    return best[0].errors > 0 && names.score(named[0].title) > 0 ? named.best(by: \.rank) : best
  }
}

extension AppOperation {
  /// A reply that shares a name of one word is as likely to be named for what it holds.
  var hasDistinctiveName: Bool { NameLikeness.stem(of: operation.title).count > 1 }
}
