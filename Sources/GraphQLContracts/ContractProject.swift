import Foundation

/// A `.contracts.yml`, from which a stub takes its schema, the app's operations and the contracts.
public struct ContractProject: Hashable, Sendable {
  /// Nil for the nearest.
  let configuration: URL?
  /// One of its `projects`.
  let name: String?

  /// The configuration in the folder of the Swift file that makes the stub, or in the nearest folder above it.
  public static let nearest = ContractProject(configuration: nil, name: nil)

  /// The configuration at this URL, or in this folder.
  public static func at(_ url: URL) -> ContractProject { ContractProject(configuration: url, name: nil) }

  /// One of the configuration's `projects`.
  public func named(_ name: String) -> ContractProject { ContractProject(configuration: configuration, name: name) }
}
