import ContractBase
import SwiftSource

/// A Swift file as blocks of statements, with the types that each declares. A block goes by the position of its
/// opening brace.
final class FileSyntax: Sendable {
  /// The block that is the file itself.
  static var top: Int { -1 }

  private static let typeWords = TypeDeclaration.Kind.allCases.map { Name($0.rawValue) }

  let tokens: SwiftTokens
  /// In the order written, extensions too.
  let types: [TypeDeclaration]
  private let blockOfToken: [Int32]
  private let statements = Memo<Int, [Statement]>()
  private let typesByBlock: [Int: [Name: [TypeDeclaration]]]
  private let owners: [Int: TypeDeclaration]
  /// What `// contracts:` comments say not to check.
  private let waived: IndexRanges
  private let positionsByName = Once<NamePositions>()

  init(_ tokens: SwiftTokens, file: Int) {
    // Only the blocks that may declare a type are read at once.
    var blocks: Set<Int> = []
    var open = [Self.top]
    var blockOfToken: [Int32] = []
    blockOfToken.reserveCapacity(tokens.count)
    for position in 0..<tokens.count {
      blockOfToken.append(Int32(open[open.count - 1]))
      if open.count > 1, tokens[open[open.count - 1]].last == position { open.removeLast() }
      if tokens[position].last > position, tokens.has("{", at: position) {
        open.append(position)
      } else if let name = tokens.name(at: position), Self.typeWords.contains(name) {
        blocks.insert(open[open.count - 1])
      }
    }

    var types: [TypeDeclaration] = []
    var typesByBlock: [Int: [Name: [TypeDeclaration]]] = [:]
    var owners: [Int: TypeDeclaration] = [:]
    for block in blocks.sorted() {
      let own = statements.value(for: block) { Self.statements(in: block, of: tokens) }
      for type in own.compactMap({ TypeDeclaration($0, in: tokens, file: file) }) {
        types.append(type)
        if type.kind != .extension { typesByBlock[block, default: [:]][type.name, default: []].append(type) }
        if let body = type.body { owners[body] = type }
      }
    }
    self.tokens = tokens
    self.blockOfToken = blockOfToken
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

  func statements(in block: Int?) -> [Statement] {
    block.map { block in statements.value(for: block) { Self.statements(in: block, of: tokens) } } ?? []
  }

  private static func statements(in block: Int, of tokens: SwiftTokens) -> [Statement] {
    guard block == top || tokens.has("{", at: block) else { return [] }
    return tokens.statements(in: block == top ? 0..<tokens.count : tokens.inside(block))
  }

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
    // A table pays only in a large file, which may be asked for thousands of names.
    tokens.count < 4096 ? tokens.positions(of: name) : positionsByName.get { NamePositions(tokens) }[name]
  }

  func isWaived(_ position: Int) -> Bool { waived.contains(position) }
}

/// Where each name stands, as a chain from its last use to its first.
private struct NamePositions: Sendable {
  private var last: [Name: Int] = [:]
  private var earlier: [Int?] = []

  init(_ tokens: SwiftTokens) {
    earlier = (0..<tokens.count).map { position in
      tokens.name(at: position).flatMap { last.updateValue(position, forKey: $0) }
    }
  }

  subscript(name: Name) -> [Int] { last[name].map { sequence(first: $0) { earlier[$0] }.reversed() } ?? [] }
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
