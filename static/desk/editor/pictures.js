// Pasted, dropped and chosen pictures. A marker keeps each one's place while it uploads.
import { toast } from "../../js/app.js";
import { post } from "../../js/requests.js";
import { EditorView } from "../../vendor/codemirror/codemirror.js";

let uploads = 0;

export class Pictures {
  uploading = 0;

  extension = EditorView.domEventHandlers({
    // Word and Excel put a picture of the copied text beside the text itself.
    paste: ({ clipboardData }, view) => !clipboardData.types.includes("text/rtf") && this.add(view, [...clipboardData.files]),
    drop: ({ dataTransfer, clientX: x, clientY: y }, view) => {
      if (dataTransfer.files.length) view.dispatch({ selection: { anchor: view.posAtCoords({ x, y }, false) } });
      return this.add(view, [...dataTransfer.files]);
    },
  });

  constructor(url) {
    this.url = url;
  }

  add(view, files) {
    for (const file of files) this.#upload(view, file);
    return files.length > 0;
  }

  async #upload(view, file) {
    const marker = `![Uploading picture ${++uploads}…]()`;
    view.dispatch(view.state.replaceSelection(marker));
    this.uploading++;
    let insert = "";
    try {
      insert = (await (await post(this.url, { file })).json()).markdown;
    } catch (error) {
      toast({ text: error.message, problem: true });
    }
    this.uploading--;
    const from = view.state.doc.toString().indexOf(marker);
    if (from >= 0) view.dispatch({ changes: { from, to: from + marker.length, insert } });
  }
}
