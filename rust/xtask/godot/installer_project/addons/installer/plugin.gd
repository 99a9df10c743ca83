@tool
extends EditorPlugin
## Installs $STEALTH_KIT_ZIP with the editor's asset installer, then quits.


func _ready() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	var library := _first(get_tree().root, "EditorAssetLibrary")
	for child: Node in library.get_children():
		if child is EditorFileDialog:
			child.emit_signal(&"file_selected", OS.get_environment("STEALTH_KIT_ZIP"))
	var installer := _first(library, "EditorAssetInstaller") as ConfirmationDialog
	# "Ignore asset root". A download from the Asset Library ticks it whenever it can be ticked.
	var strip := _first(installer, "CheckBox") as CheckBox
	strip.button_pressed = not strip.disabled
	installer.get_ok_button().pressed.emit()
	print("installed")
	get_tree().quit()


func _first(parent: Node, type: String) -> Node:
	return parent.find_children("*", type, true, false)[0]
