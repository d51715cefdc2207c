import ContractBase
import SwiftSource

/// A Swift file as blocks of statements, with the types that each declares. A block goes by the position of its
/// opening brace.
final class FileSyntax: Sendable {
  /// The block that is the file itself.
  static var top: Int { -1 }

  let tokens: SwiftTokens
  /// In the order written, extensions too.
  let types: [TypeDeclaration]
  private let blockOfToken: [Int32]
  private let statements: [Int: [Statement]]
  private let typesByBlock: [Int: [Name: [TypeDeclaration]]]
  private let owners: [Int: TypeDeclaration]
  /// What `// contracts:` comments say not to check.
  private let waived: IndexRanges
  private let positionsByName = Once<[Name: [Int]]>()

  init(_ source: Source, file: Int) {
    let tokens = SwiftTokens(source)
    var blocks = [Self.top]
    var open = [Self.top]
    var blockOfToken: [Int32] = []
    blockOfToken.reserveCapacity(tokens.count)
    for position in 0..<tokens.count {
      blockOfToken.append(Int32(open[open.count - 1]))
      if open.count > 1, tokens[open[open.count - 1]].last == position { open.removeLast() }
      guard tokens[position].last > position, tokens.has("{", at: position) else { continue }
      open.append(position)
      blocks.append(position)
    }

    var statements: [Int: [Statement]] = [:]
    var types: [TypeDeclaration] = []
    var typesByBlock: [Int: [Name: [TypeDeclaration]]] = [:]
    var owners: [Int: TypeDeclaration] = [:]
    for block in blocks {
      let own = tokens.statements(in: block == Self.top ? 0..<tokens.count : tokens.inside(block))
      statements[block] = own
      for type in own.compactMap({ TypeDeclaration($0, in: tokens, file: file) }) {
        types.append(type)
        if type.kind != .extension { typesByBlock[block, default: [:]][type.name, default: []].append(type) }
        if let body = type.body { owners[body] = type }
      }
    }
    self.tokens = tokens
    self.blockOfToken = blockOfToken
    self.statements = statements
    self.types = types
    self.typesByBlock = typesByBlock
    self.owners = owners
    waived = IndexRanges(
      tokens.comments.compactMap { try? SwiftAnnotation($0, in: tokens) }.compactMap { annotation in
        switch annotation.order {
        case .ignoreFile: 0..<tokens.count
        case .ignore, .unchecked: annotation.range
        case .operation: nil
        }
      })
  }

  func block(around position: Int) -> Int {
    blockOfToken.indices.contains(position) ? Int(blockOfToken[position]) : Self.top
  }

  /// From the innermost, as far as the limit of nesting.
  func blocks(around position: Int) -> some Sequence<Int> {
    sequence(first: block(around: position)) { $0 == Self.top ? nil : self.block(around: $0) }.prefix(Limits.nesting)
  }

  func statements(in block: Int?) -> [Statement] { block.flatMap { statements[$0] } ?? [] }

  /// The innermost one that holds a token.
  func statement(at position: Int) -> Statement? {
    let all = statements(in: block(around: position))
    let index = all.partitionPoint { $0.range.upperBound > position }
    return index < all.count && all[index].range.contains(position) ? all[index] : nil
  }

  /// The type or the extension that a block is the body of.
  func owner(of block: Int) -> TypeDeclaration? { owners[block] }

  func types(in block: Int?) -> [Name: [TypeDeclaration]] { block.flatMap { typesByBlock[$0] } ?? [:] }

  /// In order.
  func positions(of name: Name) -> [Int] {
    let all = positionsByName.get {
      var all: [Name: [Int]] = [:]
      for position in 0..<tokens.count {
        if let name = tokens.name(at: position) { all[name, default: []].append(position) }
      }
      return all
    }
    return all[name] ?? []
  }

  func isWaived(_ position: Int) -> Bool { waived.contains(position) }
}

/// Ranges that may overlap.
private struct IndexRanges: Sendable {
  private var merged: [Range<Int>] = []

  init(_ ranges: [Range<Int>]) {
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if let last = merged.last, range.lowerBound <= last.upperBound {
        merged[merged.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
      } else {
        merged.append(range)
      }
    }
  }

  func contains(_ position: Int) -> Bool {
    let index = merged.partitionPoint { $0.upperBound > position }
    return index < merged.count && merged[index].contains(position)
  }
}
