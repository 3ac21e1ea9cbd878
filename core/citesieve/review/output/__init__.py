"""What leaves the project: exports, the report and the audit trail."""
