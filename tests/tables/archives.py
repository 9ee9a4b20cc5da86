from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def zipped(files):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return file.getvalue()
