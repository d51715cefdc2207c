import ContractBase
import ContractThreads

/// A response as it was declared, before its body is read and filled in.
package struct Reply: Sendable {
  package var status: Int
  package var headers: [Header]
  package var body: Body
  package var delay = 0.0
  /// It isn't sent until all of these are open.
  package var gates: [Gate] = []
  /// The transport failure that stands in place of a response.
  package var error: (any Error)?

  package init(status: Int = 200, headers: [Header] = [], body: Body = Body(.empty), error: (any Error)? = nil) {
    self.status = status
    self.headers = headers
    self.body = body
    self.error = error
  }

  /// Its body, or those of its events.
  package var bodies: [Body] {
    if case .events(let events) = body.content { events.listed.map(\.body) } else { [body] }
  }
}

package struct Body: Sendable {
  package enum Content: Sendable {
    case empty
    /// A tree, or a string that holds the text.
    case json(Value)
    case yaml(Value)
    /// A JSON value that is sent as it is, even if it is a string.
    case value(Value)
    /// Part of `data`, whose rest is made up for whatever is asked. A string among the errors is a message.
    case fill(Value, errors: Value?)
    case text(Value)
    case data([UInt8])
    case file(String, Span)
    case template(String, folder: String?, Span)
    /// One that was found and read already, or why it can't be checked.
    case found(Result<ValueDocument, Finding>)
    case events(Events)
    /// A body that couldn't be made, and why.
    case failure(String)
  }

  package var content: Content
  package var contentType: String?
  package var templateData = Value(.object([]))
  /// What the spans of its values refer to, if not to its contract's source.
  package let source: Source?

  package init(_ content: Content, contentType: String? = nil, writtenIn source: Source? = nil) {
    self.content = content
    self.contentType = contentType
    self.source = source
  }
}
