import ContractBase
import GraphQLSyntax

/// A file of the app's with its documents, parsed, and the reasons why any couldn't be.
package struct OperationFile: Sendable {
  package let path: String
  package var texts: [OperationText] = []
  package var requests: [WrittenRequest] = []
  package private(set) var faults: [Finding] = []
  /// The files that its `#import "..."` lines name.
  package private(set) var imports: [String] = []
  /// Whether it is a `.graphql` file of which nothing could be read.
  package private(set) var isUnreadable = false
  /// What couldn't be parsed. Nil if not even the text is known.
  private var unread: [UInt8]? = []

  package init(path: String, document: Document, imports: [String]) {
    self.path = path
    self.imports = imports
    texts = [OperationText(document)]
  }

  /// A `.graphql` file of which nothing could be parsed, with its text if that is known.
  package init(path: String, fault: Finding, text: [UInt8]?) {
    self.path = path
    faults = [fault]
    unread = text
    isUnreadable = true
  }

  /// A file whose documents are yet to be added.
  package init(path: String, faults: [Finding]) {
    self.path = path
    self.faults = faults
  }

  package mutating func add(_ fault: Finding, keepingUnread text: [UInt8], waiver: Waiver? = .comment) {
    if faults.last?.location != fault.location?.resolved {
      let tied = fault.resolved.tied(toUnchecked: text)
      faults.append(waiver.map(tied.waivable) ?? tied)
    }
    unread? += text
  }

  /// The document of a `.graphql` file.
  package var document: Document? { texts.first?.document }

  /// Whether it holds nothing but type system definitions, as a schema or a client's extension of one does.
  package var isTypeSystem: Bool {
    document.map { $0.definesTypeSystem && $0.operations.isEmpty && $0.fragments.isEmpty } ?? false
  }

  /// Whether the name may be defined in what couldn't be parsed.
  func mayHide(_ name: Name) -> Bool { unread.map { !$0.isEmpty && $0.contains(name.description) } ?? true }

}
