import ContractBase
import SwiftSource

/// Follows a document from its literal, through the constants, variables, functions and types that carry it, to the
/// code that names a type to decode.
struct UseTrail {
  /// The types that are named in one statement, or in one function or type.
  struct Sighting {
    let mentions: [Mention]
    let site: Site
    /// Whether they stand in the very statement that sends this document, and no other document can get there.
    let isCertain: Bool
    /// Whether a request may have been made on the way, so that what got here may not be the document or its reply.
    let isAfterRequest: Bool
  }

  private struct Lead {
    let site: Site
    var isCertain = true
    var isAfterRequest = false
    var hops = 0
    /// The uses of a constant, a function or a type through which it got here.
    var uses: [Site] = []
  }

  /// What was met on the way, other than models.
  struct Outcome: Sendable {
    /// Whether some uses of the document led to a model, and others to none.
    var hasUnknownReader = false
    /// Whether a function that sends it takes the reply apart itself.
    var isReadByHand = false
    /// Whether it ended at a model that the document's own type declares, short of the document's uses.
    var endsAtDeclaredModel = false
  }

  private static var hopLimit: Int { 6 }
  private static var leadLimit: Int { 256 }

  private let code: AppCode
  /// The positions of all the documents of each file, in order.
  private let documents: [Int: [Int]]
  /// It returns whether the sighting has a model that may be the operation's, which ends that branch of the trail.
  private let consider: (Sighting) -> Bool
  private let seesDeclaredModels: Bool
  private var pending: [Lead] = []
  private var seen: Set<Site> = []
  private var fruitfulUses: Set<Site> = []
  private var outcome = Outcome()

  static func follow(
    from starts: [Site], areCertain: Bool, in code: AppCode, documents: [Int: [Int]], seeingDeclaredModels: Bool,
    consider: @escaping (Sighting) -> Bool
  ) -> Outcome {
    var trail = UseTrail(
      code: code, documents: documents, consider: consider, seesDeclaredModels: seeingDeclaredModels,
      pending: starts.map { Lead(site: $0, isCertain: areCertain) }, seen: Set(starts))
    var next = 0
    while next < trail.pending.count {
      trail.follow(trail.pending[next])
      next += 1
    }
    let uses = Set(trail.pending.flatMap(\.uses))
    trail.outcome.hasUnknownReader = !trail.fruitfulUses.isEmpty && uses != trail.fruitfulUses
    return trail.outcome
  }

  private mutating func follow(_ lead: Lead) {
    let syntax = code.syntax(at: lead.site)
    let tokens = syntax.tokens
    guard let statement = syntax.statement(at: lead.site.position) else { return }
    let block = syntax.block(around: lead.site.position)
    var onward = lead
    onward.hops += 1
    guard block != FileSyntax.top, syntax.owner(of: block) == nil else {
      return follow(member: statement, at: lead.site, onward)
    }
    if sight(statement.range, from: lead, isCertain: lead.isCertain) { return }
    // The reply is thrown away.
    if statement.keyword == "_" { return fruitfulUses.formUnion(lead.uses) }
    onward.isAfterRequest = lead.isAfterRequest || statement.range.contains { tokens.has("await", asNameAt: $0) }

    // The function, or the computed property or closure, that is a member of a type or of the file.
    let blocks = Array(
      syntax.blocks(around: lead.site.position).prefix { $0 != FileSyntax.top && syntax.owner(of: $0) == nil })
    guard let body = blocks.last, let member = syntax.statement(at: body) else { return }
    followVariables(setBy: statement, in: block, of: body, onward)
    if sight(member.range, from: lead, isCertain: false) { return }
    func has(_ word: String) -> Bool {
      let name = Name(word)
      return member.range.contains { tokens.name(at: $0) == name }
    }
    if lead.isCertain, has("jsonObject"), !has("decode"),
      !member.range.contains(where: { tokens.has("self", asNameAt: $0) && tokens.has(".", at: $0 - 1) })
    {
      outcome.isReadByHand = true
    }
    guard !has("await") else { return }
    if hasSeveralDocuments(in: member.range, of: lead.site.file) {
      onward.isCertain = false
      if follow(caseAround: statement, in: block, onward) { return }
    }
    follow(member: member, at: Site(file: lead.site.file, position: body), onward)
  }

  private mutating func sight(_ range: Range<Int>, from lead: Lead, isCertain: Bool) -> Bool {
    let mentions = code.syntax(at: lead.site).mentions(in: range, of: lead.site.file)
    return !mentions.isEmpty
      && show(
        Sighting(mentions: mentions, site: lead.site, isCertain: isCertain, isAfterRequest: lead.isAfterRequest), lead)
  }

  private mutating func show(_ sighting: Sighting, _ lead: Lead) -> Bool {
    guard consider(sighting) else { return false }
    fruitfulUses.formUnion(lead.uses)
    return true
  }

  private mutating func add(_ site: Site, _ lead: Lead, isCertain: Bool = true, isUse: Bool = false) {
    guard lead.hops <= Self.hopLimit, pending.count < Self.leadLimit, seen.insert(site).inserted else { return }
    pending.append(
      Lead(
        site: site, isCertain: lead.isCertain && isCertain, isAfterRequest: lead.isAfterRequest, hops: lead.hops,
        uses: lead.uses + (isUse && isCertain ? [site] : [])))
  }

  private func hasSeveralDocuments(in range: Range<Int>, of file: Int) -> Bool {
    let positions = documents[file] ?? []
    return positions.partitionPoint { $0 >= range.upperBound } - positions.partitionPoint { $0 >= range.lowerBound } > 1
  }

  // MARK: Inside a function

  /// To the later uses of what `let a = ...`, `let (a, b) = ...` or `a.b = ...` sets.
  private mutating func followVariables(setBy statement: Statement, in block: Int, of body: Int, _ lead: Lead) {
    let tokens = code.syntax(at: lead.site).tokens
    guard
      let equals = tokens.outermost(in: statement.range).first(where: { ["=", "+="].contains(tokens.text(at: $0)) })
    else { return }
    let keyword = (statement.head..<equals).first { ["let", "var"].contains(tokens.text(at: $0)) }
    let first = keyword.map { $0 + 1 } ?? statement.head
    let names = (tokens.has("(", at: first) ? tokens.inside(first) : first..<first + 1).compactMap(tokens.name)
    var isCertain = true
    for position in statement.range
      .upperBound..<max(tokens[keyword == nil ? body : block].last, statement.range.upperBound)
    {
      guard let name = tokens.name(at: position), names.contains(name), !["_", "self"].contains(name.description),
        !tokens.has(".", at: position - 1), !tokens.isLabel(at: position)
      else { continue }
      if ["let", "var"].contains(tokens.text(at: position - 1)) { return }
      // It is set again, so a later use may have another value.
      if tokens.has("=", at: position + 1) {
        isCertain = false
      } else {
        add(Site(file: lead.site.file, position: position), lead, isCertain: isCertain)
      }
    }
  }

  /// In a `switch` that has a document for each case of an enum, the document goes where its case goes.
  private mutating func follow(caseAround statement: Statement, in block: Int, _ lead: Lead) -> Bool {
    let syntax = code.syntax(at: lead.site)
    let tokens = syntax.tokens
    guard let label = syntax.statements(in: block).last(where: { $0.keyword == "case" && $0.head < statement.head }),
      let dot = label.rest.first(where: { tokens.has(".", at: $0) }), let name = tokens.name(at: dot + 1),
      let owner = syntax.blocks(around: block).lazy.compactMap(syntax.owner).first
    else { return false }
    for (site, _) in code.references(to: name, of: owner.name, in: nil)
    where code.syntax(at: site).statement(at: site.position)?.keyword != "case" {
      add(site, lead, isUse: true)
    }
    return true
  }

  // MARK: Members and types

  private mutating func follow(member: Statement, at site: Site, _ lead: Lead) {
    let syntax = code.syntax(at: site)
    let tokens = syntax.tokens
    let owner = syntax.owner(of: syntax.block(around: site.position))
    if member.keyword == "let" || member.keyword == "var", sight(member.range, from: lead, isCertain: lead.isCertain) {
      return
    }
    let isStatic = member.keyword == "case" || tokens.has(modifier: "static", in: member)
    let standsForType = owner.map { !hasSeveralDocuments(in: $0.statement.range, of: site.file) } ?? false
    if let owner, standsForType, seesDeclaredModels, sightModels(of: owner, lead) {
      outcome.endsAtDeclaredModel = true
      return
    }

    let declared = tokens.split(member.rest, at: ",").first { $0.contains(site.position) && member.keyword == "case" }
    if member.keyword != "init", let name = tokens.name(at: declared?.lowerBound ?? member.head + 1) {
      let file = tokens.isPrivate(member) ? site.file : nil
      for (use, isCertain) in code.references(to: name, of: owner?.name, in: file)
      where use.file != site.file || !member.range.contains(use.position) {
        // A protocol's requirement, such as `query`, is named on values of every type that has it.
        if isCertain || isStatic || !standsForType { add(use, lead, isCertain: isCertain, isUse: true) }
      }
    }
    guard let owner, standsForType else { return }
    for (use, _) in code.references(to: owner.name, of: nil, in: owner.isPrivate ? site.file : nil)
    where use.file != site.file || !owner.statement.range.contains(use.position) {
      let tokens = code.syntax(at: use).tokens
      // A static member's own uses are followed above.
      guard tokens.has("(", at: use.position + 1) || tokens.has("self", asNameAt: use.position + 2) else { continue }
      add(use, lead, isCertain: tokens.has("(", at: use.position + 1) && member.keyword != "func", isUse: true)
    }
  }

  /// A type that is one request may name its reply in an alias, in a generic argument, or as a type inside it.
  private mutating func sightModels(of owner: TypeDeclaration, _ lead: Lead) -> Bool {
    let syntax = code.syntax(at: owner.site)
    let inside = syntax.types(in: owner.body).values.joined().sorted { $0.site.position < $1.site.position }
    let inherited = owner.inherited.flatMap(\.parts).map { WrittenType(type: $0, site: owner.inside) }
    let aliases = inside.filter { $0.kind == .typealias }.map(\.written)
    let nested = inside.filter { $0.kind != .typealias }.map(\.written)
    return [(aliases + inherited, lead.isCertain), (nested, false)].contains { types, isCertain in
      let mentions = types.map { Mention(written: $0, form: .annotation) }
      return show(Sighting(mentions: mentions, site: owner.site, isCertain: isCertain, isAfterRequest: true), lead)
    }
  }
}
